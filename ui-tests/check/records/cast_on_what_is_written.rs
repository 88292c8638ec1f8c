use dlpack_runtime::{BufferMut, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [_], cast)]
    reward: BufferMut<f32>,
}

fn main() {}

// advice: remove `cast`
// - , cast
// +
#[test]
fn mended() {
    record_crosses::<Step>(&[("reward", &[2])]);
}

// advice: use `Vec<T>` to own a copy
// - BufferMut<f32>
// + Vec<f32>
#[test]
fn mended_2() {
    record_crosses::<Step>(&[("reward", &[2])]);
}
