#[dlpack_derive::dlpack_methods]
struct Image;

fn main() {}

// advice: above the `#[pymethods]` attribute of an `impl` block
// elsewhere: tests/python/protocol/test_class.py test_it_shares_its_memory_read_only
