use dlpack_runtime::{AsDlpack, AsDlpackMut};

#[derive(AsDlpack, AsDlpackMut)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn same(mut image: Image) -> bool {
    let writer = image.as_dlpack_mut().unwrap();
    let reader = image.as_dlpack().unwrap();
    writer.shape() == reader.shape()
}

fn main() {}
