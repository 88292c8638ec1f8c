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
