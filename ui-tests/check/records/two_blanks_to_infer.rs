use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [_, _])]
    obs: Buffer<f32>,
}

fn main() {}

// advice: write a name in place of one `_`, and add a field of that name
// - _, _
// + _, d
// - struct Step {
// + struct Step { d: usize,
#[test]
fn mended() {
    assert_eq!(record_crosses::<Step>(&[("obs", &[2, 4])]).d, 4);
}
