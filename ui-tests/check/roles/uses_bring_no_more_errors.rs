use dlpack_runtime::{AsDlpack, Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(dta)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

#[derive(IntoDlpack, FromDlpack)]
struct Labelled {
    #[dlpack(data)]
    image: Image,
}

fn round_trip(image: Image) -> Image {
    AsDlpack::as_dlpack(&image).unwrap();
    Image::from_dlpack(image.into_dlpack().unwrap()).unwrap()
}

fn main() {}

// advice: did you mean `data`?
// - dta
// + data
#[test]
fn mended() {
    exports::<u8>(round_trip(crosses::<Labelled, u8>(&[2, 3]).image), &[2, 3]);
}
