use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: std::collections::VecDeque<f32>,
}

fn main() {}

// advice: use `Buffer<T>`
// - std::collections::VecDeque
// + Buffer
#[test]
fn mended() {
    crosses::<Row, f32>(&[3]);
}

// advice: `#[dlpack(data_mut = self.values.make_contiguous())]`
// - IntoDlpack, FromDlpack)]
// + IntoDlpack)] #[dlpack(data_mut = self.values.make_contiguous())]
// - #[dlpack(data)]
// +
#[test]
fn mended_2() {
    let mut row = Row { values: [1.0, 2.0].into() };
    row.values.push_front(0.0);
    exports::<f32>(row, &[3]);
}
