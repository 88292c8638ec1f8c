use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [..batch, 4])]
    obs: Buffer<f32>,
    batch: usize,
}

fn main() {}

// advice: use `Vec<usize>`
// - batch: usize
// + batch: Vec<usize>
#[test]
fn mended() {
    assert_eq!(record_crosses::<Step>(&[("obs", &[2, 4])]).batch, [2]);
}
