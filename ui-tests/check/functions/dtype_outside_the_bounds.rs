use dlpack_runtime::dlpack_function;

#[dlpack_function(T = [u8, f32])]
fn first<T: Copy + Ord>(#[dlpack(shape = [_])] x: &[T]) {
    assert_eq!(x.len(), 1);
}

fn main() {}

// advice: remove it from the list
// - , f32
// +
#[test]
fn mended() {
    first(&[7]);
}

// advice: loosen them
// -  + Ord
// +
#[test]
fn mended() {
    first(&[7.0]);
}
