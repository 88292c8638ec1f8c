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
