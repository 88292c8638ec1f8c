use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Plane {
    #[dlpack(data)]
    samples: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

#[derive(IntoDlpack, FromDlpack)]
enum Frame {
    Gray(Plane),
    Missing,
}

fn main() {}
