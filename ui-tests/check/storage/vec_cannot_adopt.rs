use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: use `Buffer<T>`
// - Vec<u8>
// + Buffer<u8>
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}

// advice: or `BufferMut<T>`
// - Vec<u8>
// + BufferMut<u8>
#[test]
fn mended_2() {
    crosses::<Image, u8>(&[2, 3]);
}

// advice: write `#[dlpack(data, copy)]`
// - (data)
// + (data, copy)
#[test]
fn mended_3() {
    crosses::<Image, u8>(&[2, 3]);
}
