#[derive(Element)]
#[repr(C)]
struct Rgb {
    r: u8,
    g: u8,
    b: u8,
}
