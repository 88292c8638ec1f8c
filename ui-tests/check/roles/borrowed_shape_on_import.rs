use dlpack_runtime::{AsDlpack, FromDlpack};

#[derive(AsDlpack, FromDlpack)]
struct Image<'a> {
    #[dlpack(data)]
    pixels: &'a [u8],
    #[dlpack(shape)]
    shape: &'a [usize],
}

fn main() {}

// advice: use an array or a `Vec`
// - &'a [usize]
// + Vec<usize>
#[test]
fn mended() {
    let tensor = ramp::<u8>(&[2, 3]);
    assert_ramp::<u8>(Image::from_dlpack(tensor.view()).unwrap().as_dlpack().unwrap(), &[2, 3]);
}
