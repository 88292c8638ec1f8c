use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], dtype = f32)]
struct Row {
    #[dlpack(data)]
    v: Buffer<f32>,
}

fn main() {}

// advice: remove `dtype`
// - , dtype = f32
// +
#[test]
fn mended() {
    crosses::<Row, f32>(&[3]);
}

// advice: give it a value such as `DataType::F32`
// - IntoDlpack, FromDlpack)]
// + IntoDlpack)]
// - dtype = f32
// + dtype = DataType::F32
// - Buffer<f32>
// + Buffer<u8>
#[test]
fn mended_2() {
    let bytes = Buffer::copy_of(bytemuck::cast_slice(&count::<f32>(3)));
    exports::<f32>(Row { v: bytes }, &[3]);
}
