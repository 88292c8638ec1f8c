use dlpack_runtime::{BufferMut, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data, copy)]
    pixels: BufferMut<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
