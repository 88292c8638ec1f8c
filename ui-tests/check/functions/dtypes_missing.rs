use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first<T: Copy>(#[dlpack(shape = [_])] x: &[T]) {
    assert_eq!(x.len(), 1);
}

fn main() {}

// advice: add `T = [f32, f64]`
// - #[dlpack_function]
// + #[dlpack_function(T = [f32, f64])]
#[test]
fn mended() {
    first(&[7.0]);
}
