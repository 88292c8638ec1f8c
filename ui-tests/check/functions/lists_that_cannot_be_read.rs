use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn f(
    #[dlpack(shape = [n % 2])] x: &[u8],
    #[dlpack(shape = [self.n])] out: &mut [u8],
    #[dlpack(shape = n)] _flags: &[bool],
    #[dlpack(shape = [..2])] _marks: &[bool],
) {
    out.copy_from_slice(x);
}

fn main() {}

// advice: write `_` here
// advice: write the name alone
// advice: as in `shape = [n, 4]`
// advice: as in `..batch`
// - n % 2
// + _
// - self.n
// + n
// - shape = n
// + shape = [n, ..batch]
// - ..2
// + ..batch
#[test]
fn mended() {
    let mut out = [0_u8; 2];
    f(&[1, 2], &mut out, &[], &[]);
    assert_eq!(out, [1, 2]);
}
