use dlpack_runtime::{FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [_])]
    reward: Vec<f32>,
}

fn main() {}

// advice: use `Buffer<T>`
// - Vec<f32>
// + dlpack_runtime::Buffer<f32>
#[test]
fn mended() {
    record_crosses::<Step>(&[("reward", &[2])]);
}

// advice: add `copy` to the member's options
// - [_]
// + [_], copy
#[test]
fn mended_2() {
    record_crosses::<Step>(&[("reward", &[2])]);
}
