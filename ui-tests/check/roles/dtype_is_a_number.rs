use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(dtype)]
    dtype: u32,
}

fn main() {}

// advice: use `DataType`
// - u32
// + DataType
#[test]
fn mended() {
    assert_eq!(crosses::<Image, f32>(&[2, 3]).dtype, DataType::F32);
}
