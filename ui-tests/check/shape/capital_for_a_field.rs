use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

const H: usize = 480;
const W: usize = 640;

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [H, W, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    h: usize,
    w: usize,
}

fn main() {}

// advice: for the field write `h`
// advice: for the field write `w`
// - [H, W
// + [h, w
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 4, 3]).w, 4);
}
