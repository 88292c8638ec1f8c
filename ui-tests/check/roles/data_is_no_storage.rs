use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: String,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: use `Buffer<T>`, `Vec<T>`
// - String
// + Vec<u8>
#[test]
fn mended() {
    exports::<u8>(Image { pixels: count(6), shape: [2, 3] }, &[2, 3]);
}

// advice: write `#[dlpack(data = expr)]` on the type in place of `data` on the field
// - struct Image {
// - #[dlpack(data)]
// + #[dlpack(data = self.pixels.as_bytes())] struct Image {
#[test]
fn mended_2() {
    exports::<u8>(Image { pixels: "\0\u{1}".into(), shape: [1, 2] }, &[1, 2]);
}
