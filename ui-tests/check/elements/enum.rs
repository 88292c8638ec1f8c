use dlpack_runtime::Element;

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Class {
    Road,
    Sky,
}

fn main() {}
