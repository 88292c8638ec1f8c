use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(order = "column")]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: "F" for column-major
// - column
// + F
#[test]
fn mended() {
    let image = Image { pixels: vec![0, 3, 1, 4, 2, 5].into(), shape: [2, 3] };
    exports::<u8>(image, &[2, 3]);
}
