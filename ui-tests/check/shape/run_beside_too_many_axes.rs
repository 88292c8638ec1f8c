use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [.., _, _, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: remove entries from the list
// - _, _,
// + _,
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
