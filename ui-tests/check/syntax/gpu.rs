use dlpack_runtime::{DeviceBuffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], device = "gpu")]
struct Row {
    #[dlpack(data)]
    values: DeviceBuffer<u8>,
}

fn main() {}

// advice: write its kind, such as "cuda"
// - gpu
// + cuda
#[test]
fn mended() {
    crosses_on_cuda::<Row>(&[6]);
}
