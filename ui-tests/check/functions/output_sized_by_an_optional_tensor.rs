use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [n])] x: Option<&[u8]>,
    #[dlpack(shape = [n], output)] out: &mut [u8],
) {
    out.copy_from_slice(x.unwrap());
}

fn main() {}

// advice: require one of them
// - Option<&[u8]>
// + &[u8]
// - x.unwrap()
// + x
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}
