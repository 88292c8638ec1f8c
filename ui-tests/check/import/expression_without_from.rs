use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [self.size.1, self.size.0])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    size: (usize, usize),
}

fn main() {}
