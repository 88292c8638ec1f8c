use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack, ManagedTensor};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn read(tensor: &ManagedTensor) -> Row {
    Row::from_dlpack(tensor).unwrap()
}

fn main() {}

// advice: Owners take a view only with `copy`
// - (data)
// + (data, copy)
// - (tensor)
// + (tensor.view())
#[test]
fn mended() {
    exports::<f32>(read(&ramp::<f32>(&[3])), &[3]);
}
