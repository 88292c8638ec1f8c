use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [rows, width])] x: &[u8],
    #[dlpack(shape = [rows, widht])] out: &mut [u8],
) {
    out.copy_from_slice(x);
}

fn main() {}

// advice: did you mean `widht`?
// advice: did you mean `width`?
// - widht
// + width
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}
