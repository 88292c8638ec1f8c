use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [_], default)]
    reward: Buffer<f32>,
    obs: Buffer<f32>,
}

fn main() {}

// advice: remove `shape`
// - shape = [_], 
// +
#[test]
fn mended() {
    assert_eq!(record_crosses::<Step>(&[("obs", &[2])]).reward.len(), 0);
}

// advice: remove `default` and make the field an `Option`
// - , default
// +
// - reward: Buffer<f32>
// + reward: Option<Buffer<f32>>
#[test]
fn mended_2() {
    assert_eq!(record_crosses::<Step>(&[("obs", &[2])]).reward.is_none(), true);
}
