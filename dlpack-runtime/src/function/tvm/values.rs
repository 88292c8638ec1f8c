//! TVM's values as tensors and scalars.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::CStr;
use core::fmt::Display;

use super::abi::{self, Any, Object, Run, Sequence};
use crate::error::{Error, error};
use crate::ffi::DLTensor;
use crate::function::borrowed::text;
use crate::function::{Scalar, ScalarKind, ScalarParameter};

/// An argument whose index says truly what it holds, and whose pointers are valid for `'a`.
#[derive(Clone, Copy)]
pub(super) struct Value<'a>(&'a Any);

impl<'a> Value<'a> {
    /// # Safety
    ///
    /// TVM made `any`, and keeps all that it leads to alive and unchanged for `'a`.
    pub(super) unsafe fn new(any: &'a Any) -> Self {
        Self(any)
    }

    pub(super) fn is_none(self) -> bool {
        self.0.type_index == abi::NONE
    }

    /// A copy of the tensor's header.
    pub(super) fn tensor(self, name: &str) -> Result<DLTensor, Error> {
        match self.0.type_index {
            abi::DL_TENSOR_PTR if !self.pointer::<u8>().is_null() => {
                // SAFETY: with this index the value is a `DLTensor*`, and this one is not null.
                Ok(unsafe { self.pointer::<DLTensor>().read_unaligned() })
            }
            // SAFETY: the cell of a tensor object is a `DLTensor`.
            abi::TENSOR => Ok(unsafe { self.cell() }),
            _ => Err(self.is_not("a tensor", name)),
        }
    }

    /// It copies what a pointer leads to, which the function might otherwise write to through a tensor.
    pub(super) fn scalar(self, parameter: &ScalarParameter) -> Result<Scalar<'static>, Error> {
        let (name, Any { type_index, small_str_len, value }) = (parameter.name, self.0);
        let refusal = || self.is_not(parameter.kind.unwrap_or(ScalarKind::Integer), name);
        match *type_index {
            abi::INT => Ok(Scalar::Integer(self.integer().into())),
            abi::BOOL => Ok(Scalar::Bool(self.integer() != 0)),
            // SAFETY: TVM sets all eight bytes of a value, and any bits are a float.
            abi::FLOAT => Ok(Scalar::Float(unsafe { value.float })),
            abi::RAW_STR if !self.pointer::<u8>().is_null() => {
                // SAFETY: with this index the value is a C string, and this one is not null.
                text(unsafe { CStr::from_ptr(self.pointer()) }.to_bytes(), name)
            }
            abi::SMALL_STR => {
                // SAFETY: TVM sets all eight bytes of a value.
                let bytes = unsafe { &value.bytes };
                text(bytes.get(..*small_str_len as usize).ok_or_else(refusal)?, name)
            }
            // SAFETY: the cell of a string object is a run of bytes.
            abi::STR => text(unsafe { self.run() }, name),
            // SAFETY: the cell of a shape object is a run of `i64`s.
            abi::SHAPE => Ok(Scalar::Sizes(unsafe { self.run::<i64>() }.to_vec().into())),
            abi::ARRAY if matches!(parameter.kind, Some(ScalarKind::Sizes(_))) => {
                // SAFETY: the cell of an array object is a sequence.
                let Sequence { data, size } = unsafe { self.cell() };
                // SAFETY: a sequence has `size` values, which its object keeps for `'a`.
                let items = unsafe { slice(data, size as usize) }.iter().map(Self);
                let size = |item: Self| match item.0.type_index {
                    abi::INT => Ok(item.integer()),
                    _ => Err(item.is_not("integers in the list", name)),
                };
                Ok(Scalar::Sizes(items.map(size).collect::<Result<Vec<_>, _>>()?.into()))
            }
            _ => Err(refusal()),
        }
    }

    fn integer(self) -> i64 {
        // SAFETY: TVM sets all eight bytes of a value, and any bits are an integer.
        unsafe { self.0.value.integer }
    }

    fn pointer<T>(self) -> *const T {
        // SAFETY: TVM sets all eight bytes of a value, and any bits are a raw pointer.
        unsafe { self.0.value.pointer }.cast()
    }

    /// # Safety
    ///
    /// The value is an object, whose cell starts with a `Cell`.
    unsafe fn cell<Cell: Copy>(self) -> Cell {
        // SAFETY: an object is never null, and the caller vouches for its cell.
        unsafe { (*self.pointer::<Object<Cell>>()).cell }
    }

    /// # Safety
    ///
    /// The value is an object, whose cell is a run of `T`s.
    unsafe fn run<T: Copy>(self) -> &'a [T] {
        // SAFETY: the caller vouches for the cell.
        let Run { data, size } = unsafe { self.cell() };
        // SAFETY: a run has `size` values, which its object keeps for `'a`.
        unsafe { slice(data, size) }
    }

    #[cold]
    fn is_not(self, expected: impl Display, name: &str) -> Error {
        let got: String = match self.0.type_index {
            abi::NONE => "None".into(),
            abi::INT => "an integer".into(),
            abi::BOOL => "a bool".into(),
            abi::FLOAT => "a float".into(),
            abi::DL_TENSOR_PTR | abi::RAW_STR if self.pointer::<u8>().is_null() => {
                "a null pointer".into()
            }
            abi::DL_TENSOR_PTR | abi::TENSOR => "a tensor".into(),
            abi::RAW_STR | abi::SMALL_STR | abi::STR => "a string".into(),
            abi::SHAPE | abi::ARRAY => "a list".into(),
            index => format!("a value with TVM's type index {index}"),
        };
        error!(DataType, "`{name}`: expected {expected}, got {got}")
    }
}

/// # Safety
///
/// Unless `len` is 0, `data` leads to that many values, which stay alive and unchanged for `'a`.
pub(super) unsafe fn slice<'a, T>(data: *const T, len: usize) -> &'a [T] {
    match len {
        0 => &[],
        // SAFETY: the caller's promise is the same.
        _ => unsafe { core::slice::from_raw_parts(data, len) },
    }
}
