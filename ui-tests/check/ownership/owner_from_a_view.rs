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

// advice: Owners take a view only with `copy`
// - (data)
// + (data, copy)
#[test]
fn mended() {
    let image = Image::from_dlpack(ramp::<u8>(&[2, 3]).view()).unwrap();
    assert_eq!((&*image.pixels, image.shape), (&count(6)[..], [2, 3]));
}
