use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(copy)] x: &[u8]) {
    assert_eq!(x[0], 7);
}

fn main() {}

// advice: give `x` a list beside it
// - copy
// + shape = [_], copy
#[test]
fn mended() {
    first(&[7]);
}
