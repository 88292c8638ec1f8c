use dlpack_runtime::dlpack_function;

#[dlpack_function(T = [u8, u16])]
fn first(#[dlpack(shape = [_])] x: &[u8]) {
    assert_eq!(x[0], 7);
}

fn main() {}

// advice: remove this list
// - (T = [u8, u16])
// +
#[test]
fn mended() {
    first(&[7]);
}

// advice: declare it
// - first(
// + first<T: Copy>(
// - &[u8]
// + &[T]
// - x[0], 7
// + x.len(), 1
#[test]
fn mended() {
    first(&[7]);
}
