#[derive(IntoDlpack, FromDlpack)]
enum Samples {
    Bytes(Buffer<u8>),
    Floats(Buffer<f32>),
}
