use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Norm {
    bias: Buffer<f32>,
}

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(nested, rename = "encoder.layer.")]
    layers: Vec<Norm>,
}

fn main() {}

// advice: write "encoder.layer"
// - layer."
// + layer"
#[test]
fn mended() {
    record_crosses::<Step>(&[("encoder.layer.0.bias", &[2])]);
}
