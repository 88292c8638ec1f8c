use dlpack_runtime::{Buffer, Device, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], device = Device::CPU)]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn main() {}

// advice: write `device = "cpu"`
// - Device::CPU
// + "cpu"
#[test]
fn mended() {
    crosses::<Row, f32>(&[3]);
}
