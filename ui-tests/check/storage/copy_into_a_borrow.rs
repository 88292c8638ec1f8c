use dlpack_runtime::FromDlpack;

#[derive(FromDlpack)]
struct Image<'a> {
    #[dlpack(data, copy)]
    pixels: &'a [u8],
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: remove `copy`
// - , copy
// +
#[test]
fn mended() {
    assert_eq!(Image::from_dlpack(ramp::<u8>(&[2, 3]).view()).unwrap().pixels, count::<u8>(6));
}

// advice: use `Buffer<T>` or `Vec<T>`
// - Image<'a>
// + Image
// - &'a [u8]
// + Buffer<u8>
#[test]
fn mended_2() {
    assert_eq!(*Image::from_dlpack(ramp::<u8>(&[2, 3]).view()).unwrap().pixels, count::<u8>(6));
}
