use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [n])] x: &[u8]) {
    assert_eq!(x[0], 7);
}

fn main() {}

// advice: write `_`
// - [n]
// + [_]
#[test]
fn mended() {
    first(&[7]);
}

// advice: add a parameter `n`
// - &[u8]
// + &[u8], n: usize
// - x[0]
// + x[n - 1]
#[test]
fn mended() {
    first(&[7], 1);
}
