use dlpack_runtime::dlpack_function;

struct Index;

#[dlpack_function(python, c)]
impl Index {}

fn main() {}

// advice: goes above `#[pymethods]`; move it there
// advice: remove `c`
// elsewhere: tests/python/protocol/test_functions.py test_methods_are_bound_too
