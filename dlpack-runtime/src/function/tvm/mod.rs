//! TVM FFI as the host of a function: its calling convention, its streams and its errors.

mod abi;
mod api;
mod values;

use alloc::vec::Vec;

pub use self::abi::Any;
use self::api::Api;
use self::values::{Value, slice};
use super::report::{Around, c_string};
use super::{Argument, CallError, Cause, Function, Position};
use crate::error::{ErrorKind, error};
use crate::ffi::DLTensor;
use crate::value::{Device, Stream};

// SAFETY: `&self` gives only numbers and addresses.
unsafe impl Sync for Any {}

/// Calls `function`, and gives 0. After a failure it raises an error in TVM, and gives -1.
///
/// # Safety
///
/// TVM is calling, with `count` values. Until this returns, its tensors are as `Argument::borrow` asks,
/// on its current stream for their device.
pub unsafe fn call(function: &Function, values: *const Any, count: i32, around: Around) -> i32 {
    let Some(api) = Api::get() else { return -1 };
    // SAFETY: the caller vouches for `count` values.
    let values = unsafe { slice(values, count.try_into().unwrap_or(0)) };
    // SAFETY: the caller's promise is the same.
    let work = || unsafe { try_call(function, values, api) };
    let Err((cause, message)) = function.report(around, work) else {
        return 0;
    };
    let kind = match cause {
        Cause::Refused(ErrorKind::DataType) => c"TypeError",
        Cause::Refused(ErrorKind::OutOfMemory) => c"MemoryError",
        Cause::Refused(_) | Cause::Failed => c"ValueError",
        Cause::Panicked => c"RuntimeError",
    };
    let message = c_string(&message);
    // SAFETY: both strings end in a NUL, and TVM copies them.
    unsafe { (api.raise)(kind.as_ptr(), message.as_ptr()) };
    -1
}

/// # Safety
///
/// As for [`call`].
unsafe fn try_call(function: &Function, values: &[Any], api: Api) -> Result<(), CallError> {
    let parameters = function.first_instance()?;
    let wrong_count = || {
        let name = |&position: &Position| match position {
            Position::Tensor { index, .. } => parameters[index].name,
            Position::Scalar(index) => function.scalars[index].name,
        };
        let names = function.passed.iter().map(name).collect::<Vec<_>>().join(", ");
        let got = values.len();
        error!(DataType, "expected the arguments ({names}), outputs included, got {got}")
    };
    // What has a default or is optional may be `None`, or be left off the end.
    let is_required = |&position: &Position| match position {
        Position::Tensor { is_optional, .. } => !is_optional,
        Position::Scalar(index) => function.scalars[index].default.is_none(),
    };
    if function.passed.get(values.len()..).is_none_or(|rest| rest.iter().any(is_required)) {
        Err(wrong_count())?;
    }
    let mut arguments: Vec<_> = parameters.iter().map(|_| Argument::default()).collect();
    let mut scalars = Vec::with_capacity(function.scalars.len());
    for (k, position) in function.passed.iter().enumerate() {
        // SAFETY: TVM keeps its arguments until the call returns.
        let value = values.get(k).map(|any| unsafe { Value::new(any) });
        match (*position, value.filter(|value| !value.is_none() || is_required(position))) {
            (Position::Tensor { index, .. }, Some(value)) => {
                let parameter = &parameters[index];
                let raw = value.tensor(parameter.name)?;
                let stream = current_stream(&raw, api);
                // SAFETY: the caller vouches for the tensor on this stream until this returns, which
                // drops the arguments.
                arguments[index] = unsafe { Argument::borrow(&raw, parameter, stream) }?;
            }
            (Position::Tensor { .. }, None) => {}
            (Position::Scalar(index), Some(value)) => {
                scalars.push(value.scalar(&function.scalars[index])?);
            }
            (Position::Scalar(index), None) => {
                scalars.push(function.scalars[index].default.ok_or_else(wrong_count)?()?);
            }
        }
    }
    function.call(&mut arguments, &scalars)
}

/// The stream on which TVM is working on the tensor's device.
fn current_stream(tensor: &DLTensor, api: Api) -> Stream {
    let device = Device::from(tensor.device);
    if device.is_host() {
        return Stream::LEGACY_DEFAULT;
    }
    // SAFETY: it reads this thread's table of streams, and gives null for a device that has none.
    let handle = unsafe { (api.stream)(tensor.device.device_type.0, device.id()) };
    // SAFETY: TVM vouches for its current stream during a call, and a call confines the stream to itself.
    unsafe { Stream::from_raw(handle) }
}

/// Gives TVM the function's documentation, as a string of its own.
///
/// # Safety
///
/// TVM is calling, and `result` is its place for a result.
pub unsafe fn document(function: &Function, result: *mut Any) -> i32 {
    let Some(api) = Api::get() else { return -1 };
    let text = function.documentation();
    let bytes = abi::Run { data: text.as_ptr(), size: text.len() };
    // SAFETY: TVM copies the bytes, and the caller vouches for `result`.
    unsafe { (api.string)(&bytes, result) }
}
