use dlpack_runtime::{Element, FromDlpack, IntoDlpack};

trait Pixel: Element {}
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row<P: Pixel> {
    #[dlpack(data)]
    v: Vec<P>,
}

fn main() {}

// advice: write `#[dlpack(data, copy)]`
// + impl Pixel for u16 {}
// - (data)
// + (data, copy)
#[test]
fn mended() {
    crosses::<Row<u16>, u16>(&[3]);
}
