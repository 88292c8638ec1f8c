use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], mutable)]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn main() {}

// advice: make the data a `BufferMut<T>`
// - , mutable
// +
// - Buffer<f32>
// + BufferMut<f32>
#[test]
fn mended() {
    let mut row = crosses::<Row, f32>(&[2]);
    row.values.reverse();
    assert_eq!(*row.values, [1.0, 0.0]);
}
