use dlpack_runtime::{AsDlpack, AsDlpackMut, BufferMut, FromDlpack, IntoDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Row(#[dlpack(data)] BufferMut<u8>);

fn share(mut row: Row) -> ManagedTensor {
    assert!(!AsDlpackMut::as_dlpack_mut(&mut row).unwrap().is_read_only());
    assert!(AsDlpack::as_dlpack(&row).unwrap().is_read_only());
    IntoDlpack::into_dlpack(row).unwrap()
}

fn main() {}

// advice: add `#[derive(AsDlpackMut)]` to the type
// advice: add `#[derive(AsDlpack)]` or `#[derive(IntoDlpack)]` to the type
// advice: add `#[derive(IntoDlpack)]` to the type
// - derive(FromDlpack)
// + derive(FromDlpack, IntoDlpack, AsDlpackMut)
#[test]
fn mended() {
    exports::<u8>(share(imported::<Row, u8>(&[3])), &[3]);
}
