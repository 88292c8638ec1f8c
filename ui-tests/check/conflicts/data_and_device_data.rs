use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], data = &self.0[..], device_data = self.0[..].into())]
struct Row(Vec<u8>);

fn main() {}

// advice: keep one
// - data = &self.0[..],
// +
#[test]
fn mended() {
    exports::<u8>(Row(count(3)), &[3]);
}
