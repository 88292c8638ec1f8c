use dlpack_runtime::dlpack_function;

struct Index;

impl Index {
    #[dlpack_function]
    fn first(&self, #[dlpack(shape = [_])] x: &[u8]) -> u8 {
        x[0]
    }
}

fn main() {}

// advice: above the `#[pymethods]` of its `impl` block
// elsewhere: tests/python/protocol/test_functions.py test_methods_are_bound_too
