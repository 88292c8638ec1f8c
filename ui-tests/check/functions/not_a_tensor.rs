use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [_])] x: &str) {
    assert_eq!(x.as_bytes()[0], 7);
}

fn main() {}

// advice: take `&[T]` or `&mut [T]` of numbers
// - &str
// + &[u8]
// - .as_bytes()
// +
#[test]
fn mended() {
    first(&[7]);
}
