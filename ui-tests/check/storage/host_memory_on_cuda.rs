use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(device = "cuda")]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: use `DeviceBuffer<T>`
// - Buffer<u8>
// + DeviceBuffer<u8>
#[test]
fn mended() {
    crosses_on_cuda::<Image>(&[2, 3]);
}
