use dlpack_runtime::{DeviceBuffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], device = "nvidia")]
struct Row(#[dlpack(data)] DeviceBuffer<u8>);

fn main() {}

// advice: expected one of
// - nvidia
// + cuda
#[test]
fn mended() {
    crosses_on_cuda::<Row>(&[6]);
}
