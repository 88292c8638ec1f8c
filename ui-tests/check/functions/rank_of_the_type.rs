use dlpack_runtime::{FromDlpack, dlpack_function};

#[derive(FromDlpack)]
struct Matrix<'a>(#[dlpack(data)] &'a [u8], #[dlpack(shape)] [usize; 2]);

#[dlpack_function]
fn first(#[dlpack(shape = [_, _, _])] x: Matrix<'_>) {
    assert_eq!(x.0[0], 7);
}

fn main() {}

// advice: give both one entry for each axis
// - _, _, _
// + _, _
#[test]
fn mended() {
    first(Matrix(&[7], [1, 1]));
}
