use dlpack_runtime::{Buffer, FromDlpack, FromTensors, IntoDlpack, IntoTensors};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, 4])]
struct Rows(#[dlpack(data)] Buffer<f32>);

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(nested)]
    obs: Rows,
}

fn main() {}

// advice: remove `nested` if it is a tensor
// - #[dlpack(nested)]
// +
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2, 4])]);
}

// advice: give this type the same derives
// - obs: Rows
// + obs: Norm
// - fn main() {}
// + #[derive(IntoTensors, FromTensors)] struct Norm { bias: Buffer<f32> }
#[test]
fn mended_2() {
    record_crosses::<Step>(&[("obs.bias", &[2])]);
}
