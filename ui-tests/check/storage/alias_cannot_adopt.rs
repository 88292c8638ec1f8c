use dlpack_runtime::{FromDlpack, IntoDlpack};

type Shared = std::sync::Arc<[u8]>;

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Shared,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: write `#[dlpack(data, copy)]`
// - (data)
// + (data, copy)
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
