use dlpack_runtime::{BufferMut, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row(#[dlpack(data, cast)] BufferMut<f32>);

fn main() {}

// advice: use `Vec<T>` to own a copy
// - BufferMut<f32>
// + Vec<f32>
#[test]
fn mended() {
    exports::<f32>(imported::<Row, u8>(&[3]), &[3]);
}
