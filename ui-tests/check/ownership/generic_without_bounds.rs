use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack, ManagedTensor};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row<T> {
    #[dlpack(data)]
    values: Buffer<T>,
}

fn send<T>(row: Row<T>) -> ManagedTensor {
    row.into_dlpack().unwrap()
}

fn main() {}

// advice: `Buffer<T>: Storage`
// - ManagedTensor {
// + ManagedTensor where Buffer<T>: bounds::Storage, Row<T>: Send + 'static {
#[test]
fn mended() {
    exports::<u8>(send(imported::<Row<u8>, u8>(&[3])), &[3]);
}
