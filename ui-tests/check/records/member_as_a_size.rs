use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [tokens])]
    mask: Buffer<f32>,
    #[dlpack(shape = [tokens])]
    tokens: Buffer<f32>,
}

fn main() {}

// advice: give the size another name
// - [tokens])]
// - mask
// + [n])] mask
// - [tokens])]
// - tokens
// + [n])] tokens
#[test]
fn mended() {
    record_crosses::<Step>(&[("mask", &[2]), ("tokens", &[2])]);
}
