use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Norm {
    bias: Buffer<f32>,
}

#[derive(IntoTensors, FromTensors)]
struct Step {
    layers: Vec<Norm>,
}

fn main() {}

// advice: add `#[dlpack(nested)]`
// - layers:
// + #[dlpack(nested)] layers:
#[test]
fn mended() {
    record_crosses::<Step>(&[("layers.0.bias", &[2])]);
}
