use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
enum Step {
    Reward(Buffer<f32>),
}

fn main() {}

// advice: make this a struct with named fields
// - enum
// + struct
// - Reward(Buffer<f32>)
// + reward: Buffer<f32>
#[test]
fn mended() {
    record_crosses::<Step>(&[("reward", &[2])]);
}
