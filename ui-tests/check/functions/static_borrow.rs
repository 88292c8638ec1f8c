use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [_])] x: &'static [u8]) {
    assert_eq!(x[0], 7);
}

fn main() {}

// advice: remove `'static`
// - 'static 
// +
#[test]
fn mended() {
    first(&[7]);
}
