use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [..batch, n])] x: &[u8], batch: usize, n: f32) {
    assert_eq!((x.len(), batch.len(), n), (1, 2, 1));
}

fn main() {}

// advice: take `&[usize]`
// advice: use a type such as `usize`
// - batch: usize
// + batch: &[usize]
// - f32
// + usize
#[test]
fn mended() {
    first(&[7], &[1, 1], 1);
}

// advice: `[usize; 2]` for just two
// - batch: usize
// + batch: [usize; 2]
// - f32
// + usize
#[test]
fn mended() {
    first(&[7], [1, 1], 1);
}
