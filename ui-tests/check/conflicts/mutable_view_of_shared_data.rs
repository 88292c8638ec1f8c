use dlpack_runtime::AsDlpackMut;

#[derive(AsDlpackMut)]
#[dlpack(data = &self.pixels[..])]
struct Image {
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
