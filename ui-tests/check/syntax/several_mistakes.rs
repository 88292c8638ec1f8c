use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [hieght, width], order = "f")]
struct Image {
    #[dlpack(data, cpy)]
    pixels: Vec<u8>,
    height: usize,
    width: usize,
}

fn main() {}
