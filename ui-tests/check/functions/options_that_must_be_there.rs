use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [_])] x: &[u8],
    #[dlpack(shape = [k], output)] out: Option<&mut [u8]>,
    k: Option<usize>,
) {
    out.unwrap().copy_from_slice(&x[..k.unwrap()]);
}

fn main() {}

// advice: an output is always there; remove the `Option`
// advice: give it a `default`
// - Option<&mut [u8]>
// + &mut [u8]
// - out.unwrap()
// + out
// - k.unwrap()
// + k
// - k: Option<usize>
// + #[dlpack(default = 2)] k: usize
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out, 2);
    assert_eq!(out, [1, 2]);
}
