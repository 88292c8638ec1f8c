use dlpack_runtime::{AsDlpack, FromDlpack};

#[derive(AsDlpack, FromDlpack)]
struct Image<'a> {
    #[dlpack(data)]
    pixels: &'a [u8],
    #[dlpack(shape)]
    shape: &'a [usize],
}

fn main() {}
