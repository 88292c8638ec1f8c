use dlpack_runtime::{c_library, dlpack_function};

#[dlpack_function(c)]
fn last_error() {}

c_library!(prefix = taken, last_error);

fn main() {}

// advice: give this function another name, or `name = "..."`
// - (c)
// + (c, name = "final_error")
#[test]
fn mended() {
    assert!(c_header().contains("int32_t taken_final_error(void);"));
}
