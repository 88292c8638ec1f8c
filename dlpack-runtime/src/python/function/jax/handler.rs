//! The one function that XLA calls, on any thread, for every target of this extension module.

use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::{c_int, c_void};
use core::ptr;

use super::abi::*;
use super::frame::{Buffer, Frame, foreign};
use super::{Target, attributes, exit, subnormals, usual};
use crate::error::{Error, ErrorKind};
use crate::ffi::DLTensor;
use crate::function::{Argument, CallError, Cause, Contents, Function, Parameter};
use crate::python::lifecycle;
use crate::value::{Device, Layout, ShortList, Stream};

/// The minor versions of XLA's interface that the handler has run on.
const OLDEST: c_int = 1;
const NEWEST: c_int = 6;

/// One of XLA's codes, and a message.
type Failure = (c_int, String);

/// It gives null, or an `XLA_FFI_Error`.
///
/// # Safety
///
/// XLA calls it, for the CPU. Until it returns, each buffer is dense memory that is *alive*, nothing else
/// writes to an operand, and nothing else uses a result. The call's own buffers may overlap.
pub(super) unsafe extern "C" fn handle(frame: *const XLA_FFI_CallFrame) -> *mut c_void {
    // SAFETY: every version of the frame has these fields, and it lasts for the call.
    let frame = unsafe { &*frame };
    // SAFETY: it is null or an extension, each of which starts with this header.
    let extension = unsafe { frame.extension_start.as_ref() };
    if extension.is_some_and(|extension| extension.r#type == XLA_FFI_Extension_Metadata) {
        // SAFETY: the first extension has that type.
        unsafe { tell_version(frame) };
        return ptr::null_mut();
    }
    if frame.stage != XLA_FFI_ExecutionStage_EXECUTE {
        return ptr::null_mut();
    }
    // SAFETY: the caller vouches for the frame.
    let Err((errc, message)) = subnormals::kept(|| unsafe { execute(frame) }) else {
        return ptr::null_mut();
    };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    let mut arguments = XLA_FFI_Error_Create_Args {
        struct_size: size_of::<XLA_FFI_Error_Create_Args>(),
        extension_start: ptr::null_mut(),
        message: message.as_ptr(),
        errc,
    };
    // SAFETY: only a request for the version may come with no `api`.
    let create = unsafe { &*frame.api }.XLA_FFI_Error_Create;
    // SAFETY: the arguments are whole, and XLA copies the message.
    unsafe { create(&mut arguments) }
}

/// An answer newer than XLA stops its CPU backend from starting, and it may refuse a much older one.
///
/// # Safety
///
/// XLA made the frame, whose first extension is a request for metadata.
unsafe fn tell_version(frame: &XLA_FFI_CallFrame) {
    // SAFETY: it is XLA's table, or up to jaxlib 0.6.2 it is null.
    let host = unsafe { frame.api.as_ref() }.map(|api| api.api_version.minor_version);
    // SAFETY: the caller vouches for the extension's type.
    let extension = unsafe { &*frame.extension_start.cast::<XLA_FFI_Metadata_Extension>() };
    // SAFETY: the request points to metadata for the handler to fill in.
    let metadata = unsafe { &mut *extension.metadata };
    metadata.traits = 0;
    metadata.api_version = XLA_FFI_Api_Version {
        struct_size: size_of::<XLA_FFI_Api_Version>(),
        extension_start: ptr::null_mut(),
        major_version: XLA_FFI_API_MAJOR,
        minor_version: host.map_or(OLDEST, |host| host.min(NEWEST)),
    };
}

/// # Safety
///
/// As for [`handle`].
unsafe fn execute(frame: &XLA_FFI_CallFrame) -> Result<(), Failure> {
    let refusal = |error: Error| (XLA_FFI_Error_Code_INVALID_ARGUMENT, error.for_host());
    // SAFETY: the caller vouches for the frame.
    let frame = unsafe { Frame::read(frame) }.map_err(refusal)?;
    let function = frame.bytes("", attributes::TARGET).and_then(Target::find).map_err(refusal)?;
    // SAFETY: the caller vouches for the buffers.
    let outcome = function.report(lifecycle::detached, || unsafe { call(function, &frame) });
    outcome.map_err(|(cause, message)| match cause {
        Cause::Refused(ErrorKind::OutOfMemory) => (XLA_FFI_Error_Code_RESOURCE_EXHAUSTED, message),
        Cause::Refused(_) => (XLA_FFI_Error_Code_INVALID_ARGUMENT, message),
        // A program has many calls, and XLA does not say which one failed.
        Cause::Failed => {
            (XLA_FFI_Error_Code_INVALID_ARGUMENT, format!("{} failed: {message}", function.name))
        }
        Cause::Panicked => (XLA_FFI_Error_Code_INTERNAL, message),
    })
}

/// # Safety
///
/// The frame's buffers are as for [`handle`].
unsafe fn call(function: &Function, frame: &Frame<'_>) -> Result<(), CallError> {
    let mut scalars = Vec::new();
    for parameter in function.scalars {
        scalars.push(attributes::read(parameter, frame)?);
    }
    let names = frame.bytes("", attributes::OPERANDS)?.split(|&byte| byte == b' ');
    let mut names = names.filter(|name| !name.is_empty()).peekable();
    let [mut operands, mut results] = frame.buffers();

    let parameters = function.first_instance()?;
    let (mut buffers, mut is_short) = (ShortList::<_, { usual::MOST }>::default(), false);
    for &Parameter { name, is_output, is_written, .. } in parameters {
        let buffer = if is_output {
            Some(results.next().ok_or_else(|| foreign(format_args!("a result for `{name}`")))?)
        } else if !is_written && names.next_if_eq(&name.as_bytes()).is_some() {
            let operand = operands.next();
            is_short |= operand.is_none();
            operand
        } else {
            // An operand may be a constant, or another array's memory, so none is written.
            None
        };
        buffers.push(buffer);
    }
    if is_short || names.next().is_some() || operands.len() + results.len() != 0 {
        return Err(foreign(format_args!("one buffer for each tensor parameter")).into());
    }
    // SAFETY: the caller vouches for the buffers, and only a result is for a written parameter.
    if let Some(outcome) = unsafe { usual::call(function, &buffers, &scalars) } {
        return outcome.map_err(exit::into_words);
    }
    let borrow = |(buffer, parameter): (&Option<Buffer<'_>>, _)| match buffer {
        // SAFETY: likewise. The argument is used for this call alone, which ends before the handler returns.
        Some(buffer) => unsafe { borrow(buffer, parameter) },
        None => Ok(Argument::default()),
    };
    let mut arguments =
        buffers.iter().zip(parameters).map(borrow).collect::<Result<Vec<_>, _>>()?;
    function.call(&mut arguments, &scalars).map_err(exit::into_words)
}

/// A buffer has no strides. The traced call asked for the order that the parameter takes, and any order
/// spans the same memory.
///
/// # Safety
///
/// As for [`Argument::borrow`], of the dense memory that has the buffer's dtype and shape.
unsafe fn borrow(buffer: &Buffer<'_>, parameter: &Parameter) -> Result<Argument, Error> {
    let blame = |error| parameter.blame(error);
    let dtype =
        buffer.dtype.ok_or_else(|| blame(foreign(format_args!("a dtype of whole bytes"))))?;
    let layout =
        Layout::contiguous(buffer.shape, parameter.order(), parameter.signature.element.rank())
            .map_err(blame)?;
    let raw = DLTensor {
        data: buffer.data,
        device: Device::CPU.into(),
        ndim: layout.rank() as i32,
        dtype: dtype.into(),
        shape: layout.shape().as_ptr().cast_mut(),
        strides: layout.strides().as_ptr().cast_mut(),
        byte_offset: 0,
    };
    // SAFETY: the layout has `ndim` sizes and strides, and no gaps. The caller vouches for the rest.
    let mut argument = unsafe { Argument::borrow(&raw, parameter, Stream::LEGACY_DEFAULT) }?;
    argument.contents = if parameter.is_output { Contents::Unset } else { Contents::Given };
    Ok(argument)
}
