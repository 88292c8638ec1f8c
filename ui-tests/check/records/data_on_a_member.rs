use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(data)]
    reward: Buffer<f32>,
}

fn main() {}

// advice: remove `data`
// - #[dlpack(data)]
// +
#[test]
fn mended() {
    record_crosses::<Step>(&[("reward", &[2])]);
}
