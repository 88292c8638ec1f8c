use bytemuck::{Pod, Zeroable};
use dlpack_runtime::Element;

#[derive(Clone, Copy, Pod, Zeroable, Element)]
#[repr(C)]
struct Void {
    nothing: (),
}

fn main() {}

// advice: use a number, an array of numbers, or another `Element`
// - nothing: ()
// + nothing: [u8; 2]
#[test]
fn mended() {
    exports::<u8>(vec![Void { nothing: [0, 1] }], &[1, 1, 2]);
}
