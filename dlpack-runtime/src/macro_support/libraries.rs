//! The macros that export a library's functions to C and to TVM FFI.
//!
//! `#[dlpack_function(c, tvm)]` leaves a module under the function's name. Its `Entry` has the constants,
//! and its macro has the tokens that no constant can give: the name, and one name for each parameter in C.
//!
//! The lint `unsafe_code` passes over another crate's macro, so all the `unsafe` is spelt here.

/// Exports functions to C, with the feature `function`. Each needs `#[dlpack_function(c)]`.
///
/// ```
/// use dlpack_runtime::{c_library, dlpack_function};
///
/// #[dlpack_function(c)]
/// fn scale(#[dlpack(shape = [..])] x: &mut [f32], by: f32) {
///     x.iter_mut().for_each(|x| *x *= by);
/// }
///
/// c_library!(prefix = mylib, scale);
///
/// # fn main() {
/// assert!(c_header().contains("int32_t mylib_scale(DLTensor *x, double by);"));
/// # }
/// ```
///
/// It defines a symbol for each function, the symbol `mylib_last_error`, and `pub fn c_header() -> String`.
/// Use it once, in the crate that becomes the library. The functions may be in any module or crate.
///
/// No other code in the program may define one of these symbols. See the manual's page on
/// [C](crate::manual::c).
#[macro_export]
macro_rules! c_library {
    (prefix = $prefix:ident $(, $function:path)+ $(,)?) => {
        const _: () = {
            $crate::__private::thread_local!(static __LAST_ERROR: $crate::__private::c::LastError = $crate::__private::Default::default());

            #[unsafe(export_name = ::core::concat!(::core::stringify!($prefix), "_last_error"))]
            extern "C" fn __last_error() -> *const ::core::ffi::c_char {
                $crate::__private::c::last_error(&__LAST_ERROR)
            }

            $(const _: () = {
                use $function as __function;
                __function::dlpack_function_with_c_or_tvm!(c, [$crate::__export_to_c], $prefix);
            };)+
        };
        $crate::__distinct_symbols!($($function),+);

        /// The text of this library's header, for C and C++.
        #[allow(dead_code)]
        pub fn c_header() -> $crate::__private::String {
            $crate::__private::c::header(::core::stringify!($prefix), &[$({
                use $function as __function;
                (__function::Entry::FUNCTION, __function::Entry::TAKES_STREAM)
            }),+])
        }
    };
    ($($other:tt)*) => {
        ::core::compile_error!("expected a prefix for the symbols and then the functions, as in `c_library!(prefix = mylib, rms_norm)`");
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __distinct_symbols {
    ($($function:path),+) => {
        // It compares every pair, and a library may list hundreds.
        #[allow(long_running_const_eval)]
        const _: () = $crate::__private::check::distinct_symbols(&[$({
            use $function as __function;
            __function::Entry::FUNCTION
        }),+]);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __export_to_c {
    ($name:literal [$($parameter:ident $k:literal)*] $prefix:ident) => {
        #[unsafe(export_name = ::core::concat!(::core::stringify!($prefix), "_", $name))]
        #[allow(clippy::too_many_arguments)]
        unsafe extern "C" fn __call($(
            $parameter: <$crate::__private::c::Kind<{ $crate::__private::c::kind_of(__function::Entry::FUNCTION, $k) }>
                as $crate::__private::c::Passed>::Type
        ),*) -> ::core::primitive::i32 {
            let values = [$($crate::__private::From::from($parameter)),*];
            // SAFETY: only C can reach this function, and it is trusted to do as the header says.
            unsafe { $crate::__private::c::call(__function::Entry::FUNCTION, &values, &__LAST_ERROR, $crate::__private::around) }
        }
    };
}

/// Exports functions to TVM FFI, with the feature `tvm`. Each needs `#[dlpack_function(tvm)]`.
///
/// ```
/// use dlpack_runtime::{dlpack_function, tvm_library};
///
/// #[dlpack_function(tvm)]
/// fn scale(#[dlpack(shape = [..])] x: &mut [f32], by: f32) {
///     x.iter_mut().for_each(|x| *x *= by);
/// }
///
/// tvm_library!(scale);
/// # fn main() {}
/// ```
///
/// It defines `__tvm_ffi_scale`, and a symbol for its doc string. Use it in the crate that becomes the
/// library. The functions may be in any module or crate.
///
/// No other code in the library may define one of these symbols. See
/// [TVM FFI](crate::manual::hosts#tvm-ffi) in the manual.
#[cfg(feature = "tvm")]
#[macro_export]
macro_rules! tvm_library {
    ($($function:path),+ $(,)?) => {
        $(const _: () = {
            use $function as __function;
            __function::dlpack_function_with_c_or_tvm!(tvm, [$crate::__export_to_tvm],);
        };)+
        $crate::__distinct_symbols!($($function),+);
    };
}

#[cfg(feature = "tvm")]
#[doc(hidden)]
#[macro_export]
macro_rules! __export_to_tvm {
    ($name:literal) => {
        #[unsafe(export_name = ::core::concat!("__tvm_ffi_", $name))]
        unsafe extern "C" fn __call(
            _: *mut ::core::ffi::c_void,
            values: *const $crate::__private::tvm::Any,
            count: ::core::primitive::i32,
            _: *mut $crate::__private::tvm::Any,
        ) -> ::core::primitive::i32 {
            // SAFETY: only TVM can reach this function, and it is trusted with its values.
            unsafe {
                $crate::__private::tvm::call(
                    __function::Entry::FUNCTION,
                    values,
                    count,
                    $crate::__private::around,
                )
            }
        }

        #[unsafe(export_name = ::core::concat!("__tvm_ffi__doc_", $name))]
        unsafe extern "C" fn __document(
            _: *mut ::core::ffi::c_void,
            _: *const $crate::__private::tvm::Any,
            _: ::core::primitive::i32,
            result: *mut $crate::__private::tvm::Any,
        ) -> ::core::primitive::i32 {
            // SAFETY: only TVM can reach this function, and it is trusted with the place of the result.
            unsafe { $crate::__private::tvm::document(__function::Entry::FUNCTION, result) }
        }
    };
}
