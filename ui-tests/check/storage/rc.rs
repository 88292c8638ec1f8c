use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: std::rc::Rc<Vec<f32>>,
}

fn main() {}

// advice: write `#[dlpack(data, copy)]`
// advice: (`Arc` for `Rc`)
// - (data)
// + (data, copy)
// - rc::Rc
// + sync::Arc
#[test]
fn mended() {
    crosses::<Row, f32>(&[3]);
}
