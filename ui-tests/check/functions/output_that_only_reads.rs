use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [n])] x: &[u8], #[dlpack(shape = [n], output)] out: &[u8]) {
    assert_eq!(x, out);
}

fn main() {}

// advice: take `&mut [T]`
// - out: &[u8]
// + out: &mut [u8]
#[test]
fn mended() {
    first(&[7], &mut [7]);
}

// advice: remove `output`
// - , output
// +
#[test]
fn mended() {
    first(&[7], &[7]);
}
