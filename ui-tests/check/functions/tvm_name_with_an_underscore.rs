use dlpack_runtime::{c_library, dlpack_function};

#[dlpack_function(c, tvm)]
fn _doc_string() {}

c_library!(prefix = kept, _doc_string);

fn main() {}

// advice: give this function another name, or `name = "..."`
// - (c, tvm)
// + (c, tvm, name = "doc_string")
#[test]
fn mended() {
    assert!(c_header().contains("int32_t kept_doc_string(void);"));
}
