use dlpack_runtime::dlpack_function;

#[dlpack_function(copy)]
fn f(
    #[dlpack(shape = [_])] x: &[u8],
    #[dlpack(shape = [2], out)] out: &mut [u8],
) {
    out.copy_from_slice(x);
}

fn main() {}

// advice: move `#[dlpack(copy)]` there
// advice: did you mean `output`?
// - (copy)
// +
// - out)]
// + output)]
// - [_])] x
// + [_], copy)] x
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out);
    assert_eq!(out, [1, 2]);
}
