use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width], builder)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<String>,
    height: f32,
    width: usize,
    #[dlpack(device)]
    device: bool,
}

fn round_trip(pixels: Vec<String>) -> Image {
    let image = Image::builder().pixels(pixels).height(1.0).width(1).device(true);
    Image::from_dlpack(image.build().unwrap().into_dlpack().unwrap()).unwrap()
}

fn main() {}

// advice: use numbers
// advice: use a type such as `usize`
// advice: use `Device`
// - Vec<String>,
// - height: f32
// + Buffer<u8>, height: usize
// - Vec<String>
// + Buffer<u8>
// - bool
// + Device
// - 1.0).width(1).device(true)
// + 1).width(1).device(Device::CPU)
#[test]
fn mended() {
    exports::<u8>(round_trip(count(1).into()), &[1, 1]);
}
