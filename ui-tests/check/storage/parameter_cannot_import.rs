use dlpack_runtime::{FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Row<S>(#[dlpack(data)] S);

fn import(tensor: ManagedTensor) -> Row<String> {
    FromDlpack::from_dlpack(tensor).unwrap()
}

fn main() {}

// advice: use `Buffer<T>`
// - String
// + Buffer<u8>
#[test]
fn mended() {
    assert_eq!(*import(ramp::<u8>(&[2])).0, [0, 1]);
}
