use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [n, 4])]
    obs: Buffer<f32>,
}

fn main() {}

// advice: write `_` for any size
// - [n,
// + [_,
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2, 4])]);
}

// advice: add a field `n`
// - Buffer<f32>,
// + Buffer<f32>, n: usize,
#[test]
fn mended_2() {
    assert_eq!(record_crosses::<Step>(&[("obs", &[2, 4])]).n, 2);
}
