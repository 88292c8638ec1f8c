use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [x])] x: &[u8],
    #[dlpack(shape = [x], output)] out: &mut [u8],
) {
    out.copy_from_slice(x);
}

fn main() {}

// advice: rename one of them
// - [x])] x
// + [n])] x
// - [x]
// + [n]
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}
