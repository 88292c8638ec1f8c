use dlpack_runtime::{Buffer, DataType, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row(#[dlpack(data, cast)] Buffer<u8>, #[dlpack(dtype)] DataType);

fn main() {}

// advice: write `copy` in place of `cast`
// - cast
// + copy
#[test]
fn mended() {
    assert_eq!(crosses::<Row, f32>(&[3]).1, DataType::F32);
}
