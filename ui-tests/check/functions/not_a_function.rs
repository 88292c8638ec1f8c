use dlpack_runtime::dlpack_function;

#[dlpack_function]
struct Index;

fn main() {}

// advice: goes on a function
// - struct Index;
// + fn first(#[dlpack(shape = [_])] x: &[u8]) { assert_eq!(x[0], 7) }
#[test]
fn mended() {
    first(&[7]);
}
