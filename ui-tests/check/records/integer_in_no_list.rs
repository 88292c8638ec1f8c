use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [_])]
    reward: Buffer<f32>,
    count: usize,
}

fn main() {}

// advice: write it in a member's list
// - [_]
// + [count]
#[test]
fn mended() {
    assert_eq!(record_crosses::<Step>(&[("reward", &[2])]).count, 2);
}

// advice: add `#[dlpack(default)]`
// - count:
// + #[dlpack(default)] count:
#[test]
fn mended_2() {
    assert_eq!(record_crosses::<Step>(&[("reward", &[2])]).count, 0);
}
