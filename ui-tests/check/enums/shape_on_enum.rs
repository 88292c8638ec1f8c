use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
#[dlpack(shape = [_, 3])]
enum Samples {
    U8(Buffer<u8>),
    F32(Buffer<f32>),
}

fn main() {}
