use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    reward: Buffer<f32>,
    label: String,
}

fn main() {}

// advice: use `Buffer<T>`
// - String
// + Buffer<f32>
#[test]
fn mended() {
    record_crosses::<Step>(&[("reward", &[2]), ("label", &[3])]);
}

// advice: add `#[dlpack(default)]`
// - label:
// + #[dlpack(default)] label:
#[test]
fn mended_2() {
    assert_eq!(record_crosses::<Step>(&[("reward", &[2])]).label, "");
}
