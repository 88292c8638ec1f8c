use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [n], cast)] x: &mut [u8],
    #[dlpack(shape = [n], copy)] out: &mut [u8],
) {
    out.copy_from_slice(x);
}

fn main() {}

// advice: remove `copy`
// advice: take `&[T]` if you only read
// - , copy
// +
// - x: &mut [u8]
// + x: &[u8]
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}

// advice: remove `cast`
// - , copy
// +
// - , cast
// +
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&mut [1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}
