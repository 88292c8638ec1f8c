use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], copy)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
}

fn main() {}
