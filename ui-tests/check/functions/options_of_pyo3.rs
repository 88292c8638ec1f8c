use dlpack_runtime::dlpack_function;

#[dlpack_function]
#[pyfunction(name = "first")]
fn first(#[dlpack(shape = [_])] x: &[u8], #[pyo3(from_py_with = halved)] step: u8) {
    assert_eq!(x[0], step);
}

fn main() {}

// advice: write them in `#[pyo3(...)]`
// advice: remove it, and convert the value in the function
// - pyfunction(name
// + pyo3(name
// - #[pyo3(from_py_with = halved)] step
// + step
// - x[0], step
// + x[0], step / 2
#[test]
fn mended() {
    first(&[7], 14);
}
