use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [_])] x: &[u8],
    #[dlpack(shape = [_], output)] out: &mut [u8],
) {
    out.copy_from_slice(x);
}

fn main() {}

// advice: write a constant
// - [_], output
// + [2], output
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}

// advice: a name that an input's list
// - [_], output
// + [n], output
// - [_]
// + [n]
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}
