use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step<T> {
    obs: Buffer<T>,
}

impl<T> Drop for Step<T> {
    fn drop(&mut self) {}
}

fn main() {}

// advice: move the impl to a member's type
// - obs: Buffer<T>
// + obs: Rows<T>
// - impl<T> Drop for Step
// + #[derive(dlpack_runtime::IntoDlpack, dlpack_runtime::FromDlpack)] #[dlpack(shape = [_, 4])] struct Rows<T>(#[dlpack(data)] Buffer<T>); impl<T> Drop for Rows
#[test]
fn mended() {
    record_crosses::<Step<f32>>(&[("obs", &[2, 4])]);
}
