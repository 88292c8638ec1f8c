use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(FromTensors)]
struct Norm {
    bias: Buffer<f32>,
}

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(nested)]
    norm: Option<Norm>,
}

fn main() {}

// advice: derive `IntoTensors` on it too
// - (FromTensors)
// + (FromTensors, IntoTensors)
#[test]
fn mended() {
    record_crosses::<Step>(&[("norm.bias", &[2])]);
}
