use dlpack_runtime::{FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(default)]
    label: String,
}

fn main() {}

// advice: add a field such as `values: Buffer<f32>`
// - String,
// + String, values: dlpack_runtime::Buffer<f32>,
#[test]
fn mended() {
    record_crosses::<Step>(&[("values", &[2])]);
}
