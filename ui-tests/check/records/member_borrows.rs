use dlpack_runtime::{FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step<'a> {
    reward: &'a [f32],
}

fn main() {}

// advice: use `Buffer<T>`
// - Step<'a>
// + Step
// - &'a [f32]
// + dlpack_runtime::Buffer<f32>
#[test]
fn mended() {
    record_crosses::<Step>(&[("reward", &[2])]);
}
