use dlpack_runtime::{DeviceBuffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(device = "cdua")]
struct Image {
    #[dlpack(data)]
    pixels: DeviceBuffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: did you mean "cuda"?
// - cdua
// + cuda
#[test]
fn mended() {
    crosses_on_cuda::<Image>(&[2, 3]);
}
