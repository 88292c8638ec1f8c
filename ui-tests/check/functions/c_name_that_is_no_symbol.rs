use dlpack_runtime::{c_library, dlpack_function};

#[dlpack_function(c, name = "do.nothing")]
fn nothing() {}

c_library!(prefix = named, nothing);

fn main() {}

// advice: give it one with `name = "..."`
// - do.nothing
// + do_nothing
#[test]
fn mended() {
    assert!(c_header().contains("int32_t named_do_nothing(void);"));
}
