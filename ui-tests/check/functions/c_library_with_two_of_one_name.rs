use dlpack_runtime::{c_library, dlpack_function};

#[dlpack_function(c)]
fn clear() {}

mod cache {
    #[dlpack_runtime::dlpack_function(c)]
    pub fn clear() {}
}

c_library!(prefix = shared, clear, cache::clear);

fn main() {}

// advice: tell two of one name apart with `name = "..."`
// - ::dlpack_function(c
// + ::dlpack_function(c, name = "clear_cache"
#[test]
fn mended() {
    assert!(c_header().contains("int32_t shared_clear_cache(void);"));
}
