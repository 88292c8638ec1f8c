use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
#[dlpack(data_mut = &mut self.pixels[..])]
struct Image {
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: for `AsDlpack` add `data = ...` beside it
// - [..]
// + [..], data = &self.pixels[..]
#[test]
fn mended() {
    assert_ramp::<u8>(Image { pixels: count(6), shape: [2, 3] }.as_dlpack().unwrap(), &[2, 3]);
}
