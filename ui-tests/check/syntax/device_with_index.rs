use dlpack_runtime::{DeviceBuffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(device = "cuda:0")]
struct Image {
    #[dlpack(data)]
    pixels: DeviceBuffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: write "cuda", and read the index from a `#[dlpack(device)]` field
// - cuda:0")]
// - struct Image {
// + cuda")] struct Image { #[dlpack(device)] device: Device,
#[test]
fn mended() {
    assert_eq!(crosses_on_cuda::<Image>(&[2, 3]).device, Device::cuda(1));
}
