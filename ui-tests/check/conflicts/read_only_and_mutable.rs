use dlpack_runtime::{AsDlpack, AsDlpackMut};

#[derive(AsDlpack, AsDlpackMut)]
#[dlpack(read_only)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: remove one of them
// - #[dlpack(read_only)]
// +
#[test]
fn mended() {
    let mut image = Image { pixels: count(6), shape: [2, 3] };
    assert_ramp::<u8>(image.as_dlpack_mut().unwrap().view(), &[2, 3]);
}
