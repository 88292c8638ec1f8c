use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], device_data_mut = None)]
struct Row(Vec<u8>);

fn main() {}

// advice: add `device_data = ...` beside it
// - None
// + None, device_data = self.0[..].into()
#[test]
fn mended() {
    exports::<u8>(Row(count(3)), &[3]);
}
