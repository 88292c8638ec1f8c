use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Norm {
    bias: Buffer<f32>,
}

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(nested, shape = [2])]
    norm: Norm,
}

fn main() {}

// advice: move it to the members
// - , shape = [2]
// +
// - bias:
// + #[dlpack(shape = [2])] bias:
#[test]
fn mended() {
    record_crosses::<Step>(&[("norm.bias", &[2])]);
}
