use dlpack_runtime::{Buffer, FromTensors, IntoTensors, ManagedTensor};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [..batch, 4])]
    obs: Buffer<f32>,
    #[dlpack(shape = [..batch])]
    reward: ManagedTensor,
}

fn main() {}

// advice: add a field `batch: Vec<usize>`
// - struct Step {
// + struct Step { batch: Vec<usize>,
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2, 4]), ("reward", &[2])]);
}
