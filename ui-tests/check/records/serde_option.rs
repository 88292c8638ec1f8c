use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
#[dlpack(deny_unknown_fields)]
struct Step {
    reward: Buffer<f32>,
}

fn main() {}

// advice: did you mean `deny_unknown`?
// - _fields
// +
#[test]
fn mended() {
    record_crosses::<Step>(&[("reward", &[2])]);
}
