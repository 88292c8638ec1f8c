use dlpack_runtime::FromDlpack;

struct Raw;

#[derive(FromDlpack)]
#[dlpack(from = Raw)]
struct Image {}

impl From<Raw> for Image {
    fn from(_: Raw) -> Self {
        Self {}
    }
}

fn main() {}

// advice: give it the same derives, or use `Buffer<T>`
// - struct Raw;
// + #[derive(FromDlpack)] struct Raw(#[dlpack(data)] Buffer<u8>, #[dlpack(shape)] [usize; 2]);
#[test]
fn mended() {
    imported::<Image, u8>(&[2, 3]);
    assert!(Image::from_dlpack(ramp::<u8>(&[6])).is_err());
}
