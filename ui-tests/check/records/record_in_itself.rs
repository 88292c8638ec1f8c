use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    bias: Buffer<f32>,
    #[dlpack(nested)]
    layers: Option<Vec<Step>>,
}

fn main() {}

// advice: give each level a record of its own
// - Vec<Step>
// + Vec<Norm>
// - fn main() {}
// + #[derive(IntoTensors, FromTensors)] struct Norm { bias: Buffer<f32> }
#[test]
fn mended() {
    record_crosses::<Step>(&[("bias", &[1]), ("layers.0.bias", &[2])]);
}
