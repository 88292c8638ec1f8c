use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], device_data = self.0[..].into(), data_mut = &mut self.0[..])]
struct Row(Vec<u8>);

fn main() {}

// advice: write `device_data_mut = ...`, which gives an `Option<DeviceSliceMut>`
// - data_mut = &mut self.0[..]
// + device_data_mut = Some((&mut self.0[..]).into())
#[test]
fn mended() {
    exports::<u8>(Row(count(3)), &[3]);
}
