use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [_])] x: &[u8],
    #[dlpack(shape = [n, n], output)] out: &mut [u8],
) {
    out.fill(x[0]);
}

fn main() {}

// advice: name it by itself in an input's list
// - [_]
// + [n]
#[test]
fn mended() {
    let mut out = [0];
    f(&[7], &mut out);
    assert_eq!(out, [7]);
}

// advice: add a parameter `n: usize`
// - out: &mut [u8],
// + out: &mut [u8], n: usize,
#[test]
fn mended() {
    let mut out = [0];
    f(&[7], &mut out, 1);
    assert_eq!(out, [7]);
}
