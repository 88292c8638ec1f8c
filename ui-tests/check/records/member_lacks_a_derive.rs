use dlpack_runtime::{Buffer, FromTensors, IntoDlpack, IntoTensors};

#[derive(IntoDlpack)]
#[dlpack(shape = [_, 4])]
struct Rows(#[dlpack(data)] Buffer<f32>);

#[derive(IntoTensors, FromTensors)]
struct Step {
    obs: Rows,
}

fn main() {}

// advice: derive `FromDlpack` on it too
// - (IntoDlpack)
// + (IntoDlpack, dlpack_runtime::FromDlpack)
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2, 4])]);
}
