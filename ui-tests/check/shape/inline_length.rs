use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [4, 4])]
struct Matrix {
    #[dlpack(data, copy)]
    cells: [f32; 12],
}

fn main() {}

// advice: make them equal
// - 12
// + 16
#[test]
fn mended() {
    crosses::<Matrix, f32>(&[4, 4]);
}
