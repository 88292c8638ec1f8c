use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(check = Self::is_square)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

impl Image {
    fn is_square(&self) -> bool {
        self.shape[0] == self.shape[1]
    }
}

fn main() {}

// advice: return `Result<(), E>`
// - bool {
// - self.shape[0] == self.shape[1]
// + Result<(), &'static str> { (self.shape[0] == self.shape[1]).then_some(()).ok_or("not square")
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 2]);
    assert!(Image::from_dlpack(ramp::<u8>(&[2, 3])).is_err());
}
