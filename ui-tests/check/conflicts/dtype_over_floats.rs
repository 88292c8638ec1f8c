use dlpack_runtime::{Buffer, DataType, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Weights {
    #[dlpack(data)]
    values: Buffer<f32>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(dtype)]
    dtype: DataType,
}

fn main() {}

// advice: make the elements `u8`
// - f32
// + u8
#[test]
fn mended() {
    assert_eq!(crosses::<Weights, f32>(&[2, 3]).dtype, DataType::F32);
}

// advice: remove `dtype`
// - #[dlpack(dtype)]
// - dtype: DataType,
// +
#[test]
fn mended_2() {
    crosses::<Weights, f32>(&[2, 3]);
}
