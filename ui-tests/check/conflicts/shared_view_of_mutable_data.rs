use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
#[dlpack(data_mut = &mut self.pixels[..])]
struct Image {
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
