use dlpack_runtime::{c_library, dlpack_function};

#[dlpack_function(c)]
fn nothing() {}

c_library!(nothing);

fn main() {}

// advice: as in `c_library!(prefix = mylib, rms_norm)`
// - c_library!(nothing)
// + c_library!(prefix = mylib, nothing)
#[test]
fn mended() {
    assert!(c_header().contains("int32_t mylib_nothing(void);"));
}
