use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [_])] x: &[u8], (row, width): (usize, usize)) {
    assert_eq!(x[row * width], 7);
}

fn main() {}

// advice: take it apart in the body
// - (row, width):
// + at:
// - assert_eq!
// + let (row, width) = at;
// + assert_eq!
#[test]
fn mended() {
    first(&[7], (0, 1));
}
