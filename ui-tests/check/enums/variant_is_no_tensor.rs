use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
enum Samples {
    U8(Buffer<u8>),
    Path(String),
}

fn main() {}
