//! C as the host of a function: the types of its parameters, the call, and the last error.

mod header;

use alloc::ffi::CString;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ffi::{CStr, c_char, c_void};
use std::thread::LocalKey;

pub use header::header;

use super::borrowed::text;
use super::report::{Around, c_string};
use super::{Argument, CallError, Function, Position, Scalar, ScalarKind, ScalarParameter};
use crate::error::{Error, error};
use crate::ffi::DLTensor;
use crate::value::{Device, Stream};

/// `<Kind<{ kind_of(function, k) }> as Passed>::Type` is the type of the `k`th parameter in C.
pub struct Kind<const CODE: u8>;

/// See [`Kind`].
pub trait Passed {
    /// The parameter's type.
    type Type: Into<Value>;
}

macro_rules! values {
    ($($code:literal $variant:ident($type:ty),)*) => {
        /// What C passed for one parameter.
        #[derive(Clone, Copy)]
        #[allow(missing_docs, reason = "each is named after its kind")]
        pub enum Value {
            $($variant($type),)*
        }

        enum Code {
            $($variant = $code,)*
        }

        $(impl Passed for Kind<$code> {
            type Type = $type;
        }

        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        })*
    };
}

values! {
    0 Tensor(*const DLTensor),
    1 Integer(i64),
    2 Float(f64),
    3 Bool(bool),
    4 Text(*const c_char),
    5 Sizes(*const i64),
    6 Stream(*mut c_void),
}

// SAFETY: `&self` gives only numbers and addresses.
unsafe impl Sync for Value {}

/// The code of the `k`th parameter's [`Kind`]. After those of the function comes the stream.
pub const fn kind_of(function: &Function, k: usize) -> u8 {
    if k >= function.passed.len() {
        return Code::Stream as u8;
    }
    let Position::Scalar(index) = function.passed[k] else { return Code::Tensor as u8 };
    (match function.scalars[index].kind {
        // The attribute refuses a type that has no kind.
        Some(ScalarKind::Integer) | None => Code::Integer,
        Some(ScalarKind::Float) => Code::Float,
        Some(ScalarKind::Bool) => Code::Bool,
        Some(ScalarKind::Text) => Code::Text,
        Some(ScalarKind::Sizes(_)) => Code::Sizes,
    }) as u8
}

/// The message of one library's last failure on one thread.
#[derive(Default)]
pub struct LastError(RefCell<CString>);

/// The message, which stays in place until the thread's next failure.
pub fn last_error(slot: &'static LocalKey<LastError>) -> *const c_char {
    // A thread that is exiting may have dropped its message already.
    slot.try_with(|LastError(message)| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Calls `function`, and gives 0. After a failure it gives -1, and leaves the message in `slot`.
///
/// # Safety
///
/// Each pointer among the `values` is null, or is what the header says. The tensors and the stream
/// are as `Argument::borrow` asks, until this returns.
pub unsafe fn call(
    function: &Function,
    values: &[Value],
    slot: &'static LocalKey<LastError>,
    around: Around,
) -> i32 {
    // SAFETY: the caller's promise is the same.
    let Err((_, message)) = function.report(around, || unsafe { try_call(function, values) })
    else {
        return 0;
    };
    let _ = slot.try_with(|LastError(last)| last.replace(c_string(&message)));
    -1
}

/// # Safety
///
/// As for [`call`].
unsafe fn try_call(function: &Function, values: &[Value]) -> Result<(), CallError> {
    let parameters = function.first_instance()?;
    let stream = match values.last() {
        // SAFETY: the caller vouches for the stream until the call ends, and with it every tensor.
        Some(&Value::Stream(handle)) => unsafe { Stream::from_raw(handle) },
        _ => Stream::LEGACY_DEFAULT,
    };
    let mut arguments: Vec<_> = parameters.iter().map(|_| Argument::default()).collect();
    let mut scalars = Vec::with_capacity(function.scalars.len());
    for (&position, &value) in function.passed.iter().zip(values) {
        match (position, value) {
            (Position::Tensor { index, .. }, Value::Tensor(pointer)) if !pointer.is_null() => {
                // SAFETY: the caller vouches for a header that is not null.
                let raw = unsafe { pointer.read_unaligned() };
                // SAFETY: the caller vouches for the tensor and the stream until this returns, which drops
                // the arguments. `check_one_stream` refuses a second device before the stream is used.
                arguments[index] = unsafe { Argument::borrow(&raw, &parameters[index], stream) }?;
            }
            (Position::Tensor { is_optional: true, .. }, _) => {}
            (Position::Tensor { index, .. }, _) => {
                Err(null(parameters[index].name, "a tensor"))?;
            }
            (Position::Scalar(index), value) => {
                // SAFETY: the caller vouches for the pointers among the values.
                scalars.push(unsafe { scalar(&function.scalars[index], value) }?);
            }
        }
    }
    if let Some(Value::Stream(_)) = values.last() {
        check_one_stream(&arguments)?;
    }
    function.call(&mut arguments, &scalars)
}

/// It copies what a pointer leads to, which the function might otherwise write to through a tensor.
///
/// # Safety
///
/// A string is null or ends in a NUL. Sizes are null, or are as many as the parameter takes.
unsafe fn scalar(parameter: &ScalarParameter, value: Value) -> Result<Scalar<'static>, Error> {
    let name = parameter.name;
    match (value, parameter.kind) {
        (Value::Integer(value), _) => Ok(Scalar::Integer(value.into())),
        (Value::Float(value), _) => Ok(Scalar::Float(value)),
        (Value::Bool(value), _) => Ok(Scalar::Bool(value)),
        (Value::Text(pointer), _) if !pointer.is_null() => {
            // SAFETY: it is not null, so the caller vouches that it ends in a NUL.
            text(unsafe { CStr::from_ptr(pointer) }.to_bytes(), name)
        }
        (Value::Sizes(pointer), Some(ScalarKind::Sizes(count))) if !pointer.is_null() => {
            // SAFETY: it is not null, so the caller vouches for `count` values.
            let sizes = (0..count).map(|k| unsafe { pointer.wrapping_add(k).read_unaligned() });
            Ok(Scalar::Sizes(sizes.collect()))
        }
        (_, kind) => Err(null(name, kind.unwrap_or(ScalarKind::Text))),
    }
}

fn null(name: &str, expected: impl core::fmt::Display) -> Error {
    error!(Malformed, "`{name}`: expected {expected}, got a null pointer")
}

/// C passes one stream, which can belong to only one device.
fn check_one_stream(arguments: &[Argument]) -> Result<(), Error> {
    let tensors = arguments.iter().filter_map(|argument| argument.tensor.as_ref());
    let mut devices = tensors.map(|tensor| tensor.device()).filter(|device| !device.is_host());
    let Some(first): Option<Device> = devices.next() else { return Ok(()) };
    match devices.find(|&device| device != first) {
        Some(other) => Err(error!(
            Device,
            "expected tensors on the device of the stream, got some on {first} and some on {other}: put all on one device"
        )),
        None => Ok(()),
    }
}
