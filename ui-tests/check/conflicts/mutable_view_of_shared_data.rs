use dlpack_runtime::AsDlpackMut;

#[derive(AsDlpackMut)]
#[dlpack(data = &self.pixels[..])]
struct Image {
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: for `AsDlpackMut` add `data_mut = ...` beside it
// - [..]
// + [..], data_mut = &mut self.pixels[..]
#[test]
fn mended() {
    let mut image = Image { pixels: count(6), shape: [2, 3] };
    assert_ramp::<u8>(image.as_dlpack_mut().unwrap().view(), &[2, 3]);
}
