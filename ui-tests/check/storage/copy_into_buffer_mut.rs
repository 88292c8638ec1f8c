use dlpack_runtime::{BufferMut, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data, copy)]
    pixels: BufferMut<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: remove `copy`
// - , copy
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}

// advice: use `Vec<T>` to own a copy
// - BufferMut<u8>
// + Vec<u8>
#[test]
fn mended_2() {
    crosses::<Image, u8>(&[2, 3]);
}
