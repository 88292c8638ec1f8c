use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Image<const R: usize> {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; R],
    #[dlpack(strides)]
    strides: [isize; 2],
}

fn main() {
    let image = Image { pixels: vec![0], shape: [1, 1, 1], strides: [1, 1] };
    let _ = image.into_dlpack();
}

// advice: give both one entry for each axis
// - [1, 1, 1]
// + [1, 1]
// - let _ = image.into_dlpack();
// + exports::<u8>(image, &[1, 1]);
#[test]
fn mended() {
    main();
}
