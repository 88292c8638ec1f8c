use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(data)]
    mask: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: remove one
// - #[dlpack(data)]
// - mask: Buffer<u8>,
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}

// advice: write a record: derive `IntoTensors` and `FromTensors` instead
// advice: give each its own `#[dlpack(shape = [...])]` in place of `data`
// - derive(IntoDlpack, FromDlpack)
// + derive(IntoTensors, FromTensors)
// - data)]
// - pixels
// + shape = [height, width])] pixels
// - data)]
// - mask
// + shape = [height, width])] mask
// - #[dlpack(shape)]
// - shape: [usize; 2],
// + height: usize, width: usize,
#[test]
fn mended_2() {
    let tensors = Tensors::from_iter(["pixels", "mask"].map(|name| (name, ramp::<u8>(&[2, 3]))));
    let tensors = Image::from_tensors(tensors).unwrap().into_tensors().ok().unwrap();
    for name in ["pixels", "mask"] {
        assert_ramp::<u8>(tensors.get(name).unwrap().view(), &[2, 3]);
    }
}
