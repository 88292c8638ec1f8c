use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [..batch, ..])]
    obs: Buffer<f32>,
    batch: Vec<usize>,
}

fn main() {}

// advice: keep one entry with `..`, and list the other axes one by one
// - , ..]
// + , 4]
#[test]
fn mended() {
    assert_eq!(record_crosses::<Step>(&[("obs", &[2, 4])]).batch, [2]);
}
