use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    obs: Buffer<f32>,
}

impl Drop for Step {
    fn drop(&mut self) {}
}

fn main() {}

// advice: move the impl to a member's type
// - obs: Buffer<f32>
// + obs: Rows
// - impl Drop for Step
// + #[derive(dlpack_runtime::IntoDlpack, dlpack_runtime::FromDlpack)] #[dlpack(shape = [_, 4])] struct Rows(#[dlpack(data)] Buffer<f32>); impl Drop for Rows
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2, 4])]);
}
