use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
enum Samples {
    U8(#[dlpack(data)] Buffer<u8>),
    F32(Buffer<f32>),
}

fn main() {}
