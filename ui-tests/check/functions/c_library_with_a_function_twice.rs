use dlpack_runtime::{c_library, dlpack_function};

#[dlpack_function(c)]
fn clear() {}

#[dlpack_function(c)]
fn clear_all() {}

c_library!(prefix = twice, clear, clear_all, clear);

fn main() {}

// advice: list a function once
// - clear_all, clear)
// + clear_all)
#[test]
fn mended() {
    assert_eq!(c_header().matches("int32_t twice_clear").count(), 2);
}
