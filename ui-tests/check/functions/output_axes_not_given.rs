use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [_])] x: &[u8],
    #[dlpack(shape = [..size], output)] out: &mut [u8],
    #[dlpack(shape = [..size], output)] seen: &mut [bool],
) {
    out.copy_from_slice(x);
    seen.fill(true);
}

fn main() {}

// advice: name it in an input's list
// - [_]
// + [..size]
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out, &mut [false; 2]);
    assert_eq!(out, [1, 2]);
}

// advice: add a parameter `size: [usize; 2]`
// - seen: &mut [bool],
// + seen: &mut [bool], size: [usize; 2],
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out, &mut [false; 2], [1, 2]);
    assert_eq!(out, [1, 2]);
}
