use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [..n])] x: &[u8],
    #[dlpack(shape = [n], output)] out: &mut [u8],
) {
    out.copy_from_slice(x);
}

fn main() {}

// advice: rename one of them
// - [..n]
// + [..batch]
// - [n]
// + [..batch]
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}
