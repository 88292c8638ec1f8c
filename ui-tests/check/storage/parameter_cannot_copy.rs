use dlpack_runtime::{BufferMut, FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Row<S>(#[dlpack(data, copy)] S);

fn import(tensor: ManagedTensor) -> Row<BufferMut<u8>> {
    FromDlpack::from_dlpack(tensor).unwrap()
}

fn main() {}

// advice: use `Buffer<T>` or `Vec<T>`
// - BufferMut<u8>
// + Vec<u8>
#[test]
fn mended() {
    assert_eq!(import(ramp::<u8>(&[2])).0, [0, 1]);
}

// advice: remove `copy`
// - , copy
// +
#[test]
fn mended_2() {
    assert_eq!(*import(ramp::<u8>(&[2])).0, [0, 1]);
}
