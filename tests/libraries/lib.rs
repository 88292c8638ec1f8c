//! A library for C and TVM FFI, with functions of its own and of another crate.

#![forbid(unsafe_code)]

use dlpack_runtime::{c_library, dlpack_function, tvm_library};
use functions::echo as imported;

mod own {
    /// Its panic has a payload whose drop panics too, if `how` says so.
    #[dlpack_runtime::dlpack_function(python, c, tvm)]
    pub(crate) fn panics(how: &str) {
        struct Bomb;
        impl Drop for Bomb {
            fn drop(&mut self) {
                panic!("again");
            }
        }
        match how {
            "twice" => std::panic::panic_any(Bomb),
            _ => panic!("a\0b"),
        }
    }
}

#[dlpack_function(c)]
fn nothing() {}

c_library!(
    prefix = sample,
    functions::add,
    imported,
    ::functions::places,
    functions::other::add,
    crate::own::panics,
    nothing,
);
tvm_library!(functions::add, imported, functions::places, functions::other::add, own::panics);

#[cfg(doctest)]
#[doc = include_str!("../../docs/c.md")]
struct Manual;
