use dlpack_runtime::Element;

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Class {
    Road,
    Sky,
}

fn main() {}

// advice: a `#[repr(transparent)]` newtype of it
// - Element)]
// - #[repr(u8)]
// - enum Class {
// - Road,
// - Sky,
// - }
// + Element, bytemuck::Pod, bytemuck::Zeroable)] #[repr(transparent)] struct Class(u8);
#[test]
fn mended() {
    exports::<u8>(vec![Class(0), Class(1)], &[2]);
}
