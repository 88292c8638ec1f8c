use dlpack_runtime::FromDlpack;

#[derive(FromDlpack)]
struct Image<'a> {
    #[dlpack(data, copy)]
    pixels: &'a [u8],
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
