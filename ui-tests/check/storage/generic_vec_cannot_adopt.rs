use dlpack_runtime::{FromDlpack, IntoDlpack, ManagedTensor};

#[derive(IntoDlpack, FromDlpack)]
struct Image<T> {
    #[dlpack(data)]
    pixels: Vec<T>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn import(tensor: ManagedTensor) -> Option<Image<u8>> {
    Image::from_dlpack(tensor).ok()
}

fn main() {}

// advice: write `#[dlpack(data, copy)]`
// - (data)
// + (data, copy)
#[test]
fn mended() {
    exports::<u8>(import(ramp::<u8>(&[2, 3])).unwrap(), &[2, 3]);
}
