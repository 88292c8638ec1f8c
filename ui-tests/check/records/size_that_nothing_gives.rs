use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [n / 2])]
    half: Buffer<f32>,
    #[dlpack(shape = [n * n])]
    square: Buffer<f32>,
}

fn main() {}

// advice: write it alone in some list
// - [n * n]
// + [n]
#[test]
fn mended() {
    record_crosses::<Step>(&[("half", &[2]), ("square", &[5])]);
}
