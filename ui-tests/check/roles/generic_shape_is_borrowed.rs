use dlpack_runtime::{Buffer, FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
struct Image<S>(#[dlpack(data)] Buffer<u8>, #[dlpack(shape)] S);

fn import(tensor: ManagedTensor) -> Image<&'static [usize]> {
    FromDlpack::from_dlpack(tensor).unwrap()
}

fn main() {}

// advice: use an array, a `Vec` or a boxed slice of integers
// - &'static [usize]
// + Vec<usize>
#[test]
fn mended() {
    assert_eq!(import(ramp::<u8>(&[2, 3])).1, [2, 3]);
}
