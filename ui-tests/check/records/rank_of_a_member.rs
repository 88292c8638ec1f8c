use dlpack_runtime::{Buffer, FromDlpack, FromTensors, IntoDlpack, IntoTensors};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, 4])]
struct Rows(#[dlpack(data)] Buffer<f32>);

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [n, 4, 1])]
    obs: Rows,
    #[dlpack(shape = [n])]
    reward: Buffer<f32>,
}

fn main() {}

// advice: give both one entry for each axis
// - 4, 1]
// + 4]
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2, 4]), ("reward", &[2])]);
}
