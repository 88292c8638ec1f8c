use bytemuck::{Pod, Zeroable};
use dlpack_runtime::Element;

#[derive(Clone, Copy, Pod, Zeroable, Element)]
#[repr(C)]
struct Nothing;

fn main() {}

// advice: give it at least one field
// - Nothing;
// + Nothing(u8, u8);
#[test]
fn mended() {
    exports::<u8>(vec![Nothing(0, 1)], &[1, 2]);
}
