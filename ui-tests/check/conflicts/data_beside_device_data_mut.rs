use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], data = &self.0[..], device_data_mut = Some((&mut self.0[..]).into()))]
struct Row(Vec<u8>);

fn main() {}

// advice: write `data_mut = ...`, which gives a `&mut [T]`
// - device_data_mut = Some((&mut self.0[..]).into())
// + data_mut = &mut self.0[..]
#[test]
fn mended() {
    exports::<u8>(Row(count(3)), &[3]);
}
