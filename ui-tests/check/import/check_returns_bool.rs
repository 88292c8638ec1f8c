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
