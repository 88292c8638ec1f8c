use dlpack_runtime::{c_library, dlpack_function};

#[dlpack_function(tvm)]
fn nothing() {}

c_library!(prefix = other_host, nothing);

fn main() {}

// advice: add `c` to its `#[dlpack_function(...)]`
// - (tvm)
// + (tvm, c)
#[test]
fn mended() {
    assert!(c_header().contains("int32_t other_host_nothing(void);"));
}
