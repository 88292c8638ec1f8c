use dlpack_runtime::{FromTensors, IntoDlpack, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step<S> {
    #[dlpack(shape = [n, d])]
    obs: S,
    #[dlpack(shape = [n, d])]
    next: dlpack_runtime::ManagedTensor,
}

fn main() {
    let next = vec![0.0_f32].into_dlpack().unwrap();
    let _ = Step { obs: vec![0.0_f32], next }.into_tensors();
}

// advice: add a field `d: usize`
// - Step<S> {
// + Step<S> { d: usize,
// - Step { obs
// + Step { d: 4, obs
#[test]
fn mended() {
    record_crosses::<Step<dlpack_runtime::Buffer<f32>>>(&[("obs", &[2, 4]), ("next", &[2, 4])]);
}
