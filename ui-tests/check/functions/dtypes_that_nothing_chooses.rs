use dlpack_runtime::dlpack_function;

#[dlpack_function(T = [f32, f64])]
fn first<T: From<u8>>(#[dlpack(shape = [_])] x: &[u8]) {
    assert_eq!(size_of_val(&T::from(x[0])), 4);
}

fn main() {}

// advice: write one type in its place
// - (T = [f32, f64])
// +
// - <T: From<u8>>
// +
// - T::
// + f32::
#[test]
fn mended() {
    first(&[7]);
}
