use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [.., 3, ..])] x: &[u8]) {
    assert_eq!(x[0], 7);
}

fn main() {}

// advice: keep one entry with `..`
// - 3, ..
// + 3, _
#[test]
fn mended() {
    first(&[7]);
}
