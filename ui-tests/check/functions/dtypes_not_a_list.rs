use dlpack_runtime::dlpack_function;

#[dlpack_function(T = f32)]
fn first<T: Copy>(#[dlpack(shape = [_])] x: &[T]) {
    assert_eq!(x.len(), 1);
}

fn main() {}

// advice: as in `T = [f32, f64]`
// - f32
// + [f32, f64]
#[test]
fn mended() {
    first(&[7.0]);
}
