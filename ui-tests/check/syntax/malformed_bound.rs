use dlpack_runtime::{Buffer, Element, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(bound = "T Element")]
struct Image<T: Element> {
    #[dlpack(data)]
    pixels: Buffer<T>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: expected what may follow `where`, as in `bound = "T: Element"`
// - T Element
// + T: Element
#[test]
fn mended() {
    crosses::<Image<u8>, u8>(&[2, 3]);
}
