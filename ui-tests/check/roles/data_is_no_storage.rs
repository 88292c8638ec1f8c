use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: String,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: `Vec<T>`
// - String
// + Vec<u8>
#[test]
fn mended() {
    exports::<u8>(Image { pixels: count(6), shape: [2, 3] }, &[2, 3]);
}
