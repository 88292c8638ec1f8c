use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
enum Elements {
    F32(Buffer<f32>),
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [3])]
struct Row(#[dlpack(data, cast)] Elements, #[dlpack(strides, bytes)] [usize; 1]);

fn main() {}

// advice: remove one of the two
// - , bytes
// +
#[test]
fn mended() {
    exports::<f32>(imported::<Row, u8>(&[3]), &[3]);
}

// advice: remove one of the two
// - , cast
// +
#[test]
fn mended_2() {
    assert_eq!(crosses::<Row, f32>(&[3]).1, [4]);
}
