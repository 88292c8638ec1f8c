use dlpack_runtime::dlpack_function;

#[dlpack_function(T = [f32, f64])]
fn first<T: Copy + Into<f64>>(#[dlpack(shape = [_])] x: &[T], least: T) {
    assert!(x[0].into() < least.into());
}

fn main() {}

// advice: take an `f64`
// - least: T
// + least: f64
#[test]
fn mended() {
    first(&[7.0_f32], 8.0);
}
