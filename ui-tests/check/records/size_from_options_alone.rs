use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [n])]
    reward: Option<Buffer<f32>>,
    n: usize,
}

fn main() {}

// advice: make this an `Option` too
// - usize
// + Option<usize>
#[test]
fn mended() {
    assert_eq!(record_crosses::<Step>(&[("reward", &[2])]).n, Some(2));
}
