use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    camera: std::rc::Rc<str>,
}

fn main() {}

// advice: (`Arc` for `Rc`)
// - rc::Rc
// + sync::Arc
#[test]
fn mended() {
    exports::<u8>(Image { pixels: count(6), shape: [2, 3], camera: "left".into() }, &[2, 3]);
}

// advice: derive `AsDlpack` in place of `IntoDlpack`
// - derive(IntoDlpack)
// + derive(AsDlpack)
#[test]
fn mended_2() {
    let image = Image { pixels: count(6), shape: [2, 3], camera: "left".into() };
    assert_ramp::<u8>(image.as_dlpack().unwrap(), &[2, 3]);
}
