use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [n], default = &[0])] x: &[u8], #[dlpack(default = 1)] n: usize) {
    assert_eq!(x.len(), n);
}

fn main() {}

// advice: a tensor has no default; remove it
// advice: remove `default`
// - , default = &[0]
// +
// - #[dlpack(default = 1)]
// +
#[test]
fn mended() {
    first(&[7], 1);
}
