use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [_])] x: Vec<u8>) {
    assert_eq!(x[0], 7);
}

fn main() {}

// advice: take `&[T]`
// - Vec<u8>
// + &[u8]
#[test]
fn mended() {
    first(&[7]);
}
