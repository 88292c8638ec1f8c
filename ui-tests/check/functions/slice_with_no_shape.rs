use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(x: &[u8]) {
    assert_eq!(x[0], 7);
}

fn main() {}

// advice: put `#[dlpack(shape = [_])]` on `x`
// - x: &
// + #[dlpack(shape = [_])] x: &
#[test]
fn mended() {
    first(&[7]);
}
