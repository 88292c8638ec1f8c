use dlpack_runtime::dlpack_function;

#[dlpack_function]
async unsafe fn first<const N: usize>(#[dlpack(shape = [_])] x: &[u8]) {
    assert_eq!(x[N], 7);
}

fn main() {}

// advice: remove `async`
// advice: remove `unsafe`
// advice: take the size as a parameter
// - async unsafe 
// +
// - <const N: usize>
// +
// - [_])] x: &[u8]
// + [n])] x: &[u8], n: usize
// - x[N]
// + x[n - 1]
#[test]
fn mended() {
    first(&[7], 1);
}
