use dlpack_runtime::IntoDlpack;

struct Pooled(Vec<u8>);

impl std::ops::Deref for Pooled {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(IntoDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Pooled,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: `#[dlpack(data = &self.field[..])]` on the type
// - struct Image {
// - #[dlpack(data)]
// + #[dlpack(data = &self.pixels[..])] struct Image {
#[test]
fn mended() {
    exports::<u8>(Image { pixels: Pooled(count(6)), shape: [2, 3] }, &[2, 3]);
}
