use dlpack_runtime::dlpack_function;

struct Python;

#[dlpack_function]
fn first(#[dlpack(shape = [_])] x: &[u8], _py: Python) {
    assert_eq!(x[0], 7);
}

fn main() {}

// advice: remove this parameter
// - , _py: Python
// +
#[test]
fn mended() {
    first(&[7]);
}
