use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[clippy::pyclass] // PyO3 is not linked here, and only the last name is read.
#[dlpack(shape = [_], python)]
struct Row(#[dlpack(data)] Vec<u8>);

fn main() {}

// advice: remove `python`, and put `#[dlpack_methods]` above its `#[pymethods]`
// advice: `python` needs a feature
// elsewhere: tests/python/protocol/test_class.py test_it_shares_its_memory_read_only
