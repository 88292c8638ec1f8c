use dlpack_runtime::{Buffer, DataType, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Weights {
    #[dlpack(data, cast)]
    bytes: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(dtype)]
    dtype: DataType,
}

fn main() {}

// advice: write `copy` in place of `cast`
// - cast
// + copy
#[test]
fn mended() {
    assert_eq!(crosses::<Weights, f32>(&[2, 3]).dtype, DataType::F32);
}
