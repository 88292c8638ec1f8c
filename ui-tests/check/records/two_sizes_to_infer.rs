use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [n, d])]
    obs: Buffer<f32>,
    #[dlpack(shape = [n, d])]
    next: Buffer<f32>,
}

fn main() {}

// advice: add a field `d: usize`
// - struct Step {
// + struct Step { d: usize,
#[test]
fn mended() {
    assert_eq!(record_crosses::<Step>(&[("obs", &[2, 4]), ("next", &[2, 4])]).d, 4);
}
