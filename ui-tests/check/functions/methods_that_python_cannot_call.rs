use dlpack_runtime::dlpack_function;

struct Index;

#[dlpack_function(name = "index")]
impl Index {
    fn first(self, #[dlpack(shape = [_])] x: &[u8]) -> u8 {
        x[0]
    }

    fn last(#[dlpack(shape = [n])] x: &[u8], n: usize) -> u8 {
        x[n - 1]
    }
}

fn main() {}

// advice: goes above `#[pymethods]`; move it there
// advice: put `#[pyo3(name
// advice: take `&self` or `&mut self`
// advice: mark it `#[new]` or `#[staticmethod]`
// elsewhere: tests/python/protocol/test_functions.py test_methods_are_bound_too
