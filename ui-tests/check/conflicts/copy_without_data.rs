use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape, copy)]
    shape: [usize; 2],
}

fn main() {}

// advice: `copy` goes with `data`: write `#[dlpack(data, copy)]` on that field
// - (data)
// + (data, copy)
// - shape, copy
// + shape
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
