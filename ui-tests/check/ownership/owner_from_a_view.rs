use dlpack_runtime::{Buffer, FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn read(tensor: &ManagedTensor) {
    let _ = Image::from_dlpack(tensor.view());
}

fn main() {}
