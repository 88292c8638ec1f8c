use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [.., 4])]
    obs: Buffer<f32>,
}

fn main() {}

// advice: write `..batch`, and add a field `batch: Vec<usize>`
// - [..,
// + [..batch,
// - struct Step {
// + struct Step { batch: Vec<usize>,
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2, 4])]);
}
