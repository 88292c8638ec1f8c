use dlpack_runtime::IntoDlpack;

struct Rgb {
    r: u8,
    g: u8,
    b: u8,
}

#[derive(IntoDlpack)]
#[dlpack(shape = [_, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Vec<Rgb>,
}

fn main() {}

// advice: `#[repr(C)]` struct of equal fields
// - struct Rgb
// + #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)] #[repr(C)] struct Rgb
#[test]
fn mended() {
    exports::<u8>(Image { pixels: vec![Rgb { r: 0, g: 1, b: 2 }] }, &[1, 3]);
}
