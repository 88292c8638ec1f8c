#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}
