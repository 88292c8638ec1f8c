use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [n, 4])]
    obs: Buffer<f32>,
    n: f32,
}

fn main() {}

// advice: use an integer such as `usize`
// - n: f32
// + n: usize
#[test]
fn mended() {
    assert_eq!(record_crosses::<Step>(&[("obs", &[2, 4])]).n, 2);
}
