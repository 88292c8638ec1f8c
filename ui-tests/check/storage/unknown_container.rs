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
