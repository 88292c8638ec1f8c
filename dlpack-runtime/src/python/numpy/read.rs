//! Reading an array's fields, with no call into NumPy.

use core::ffi::{c_int, c_void};
use core::marker::PhantomData;
use core::ptr;

use pyo3::ffi::{PyObject, PyObject_TypeCheck, PyTypeObject};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::{Api, WRITEABLE};
use crate::python::format::{self, Described};
use crate::tensor::Descriptor;
use crate::value::Layout;
use crate::{DataType, Device, Error};

const BUILT_IN_TYPES: c_int = 24;
/// Set on the results of `broadcast_arrays`, which NumPy means to make read-only.
const WARN_ON_WRITE: c_int = c_int::MIN;

/// The first fields of `PyArrayObject_fields`, after the object header.
#[derive(Clone, Copy)]
#[repr(C)]
struct Fields {
    data: *mut c_void,
    rank: c_int,
    shape: *const isize,
    strides: *const isize,
    base: *mut PyObject,
    dtype: *const PyObject,
    flags: c_int,
}

/// The first fields of `PyArray_Descr`, after the object header.
#[derive(Clone, Copy)]
#[repr(C)]
struct Dtype {
    scalar: *mut PyTypeObject,
    kind: u8,
    letter: u8,
    byte_order: u8,
    flags: u8,
    number: c_int,
}

/// An array's fields. It is described before any Python code runs, which could reshape the array.
#[derive(Clone, Copy)]
pub(in crate::python) struct Array<'a> {
    fields: Fields,
    dtype: DataType,
    object: PhantomData<&'a PyObject>,
}

impl<'a> Array<'a> {
    #[cfg(feature = "function")]
    #[inline]
    pub(in crate::python) fn dtype(self) -> DataType {
        self.dtype
    }

    #[inline]
    pub(in crate::python) fn is_writable(self) -> bool {
        self.fields.flags & (WRITEABLE | WARN_ON_WRITE) == WRITEABLE
    }

    /// The first element, the shape and the count, if the array is row-major and not empty. The shape is
    /// NumPy's own, so it is given only where its sizes have 64 bits.
    ///
    /// [`describe_usual`](Self::describe_usual) would copy the axes, which a call does not need, and
    /// so would slow each call.
    #[cfg(feature = "function")]
    #[inline]
    pub(in crate::python) fn row_major(self) -> Option<(*mut u8, &'a [i64], usize)> {
        let (rank, bytes) = (self.fields.rank as usize, isize::from(self.dtype.bits() / 8));
        let mut count = Some(1_isize).filter(|_| rank <= crate::value::MAX_RANK)?;
        for k in (0..rank).rev() {
            // SAFETY: `k` is below the rank.
            let (size, stride) = unsafe { self.axis(k) };
            if size <= 0 || (size != 1 && stride != count.checked_mul(bytes)?) {
                return None;
            }
            count = count.checked_mul(size)?;
        }
        let shape = match rank {
            0 => &[],
            // SAFETY: the array has a size for each axis, and no Python code runs while it is read.
            _ => unsafe { core::slice::from_raw_parts(self.fields.shape, rank) },
        };
        Some((
            self.fields.data.cast(),
            bytemuck::try_cast_slice(shape).ok().filter(|_| super::IS_WIDE)?,
            count as usize,
        ))
    }

    /// The memory lives as long as the array does.
    #[inline]
    pub(in crate::python) fn describe(self) -> Result<Described, Error> {
        let Fields { data, rank, .. } = self.fields;
        let described = format::describe(data, self.dtype, rank as usize, |k| {
            // SAFETY: `describe` asks only for axes below the rank.
            let (size, stride) = unsafe { self.axis(k) };
            (size, Some(stride))
        })?;
        Ok(Described { descriptor: self.with_flag(described.descriptor), ..described })
    }

    /// The quick way to what [`describe`](Self::describe) gives, for a [usual](Layout::usual)
    /// layout.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::python) fn describe_usual(self) -> Option<Descriptor> {
        let bytes = i64::from(self.dtype.bits() / 8);
        let layout = Layout::usual(
            self.fields.rank as usize,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |k, packed| {
                // SAFETY: `usual` asks only for axes below the rank.
                let (size, stride) = unsafe { self.axis(k) };
                // Zero is never the packed stride. A product that wraps makes `Descriptor::usual`
                // refuse.
                (size as i64, if stride as i64 == packed.wrapping_mul(bytes) { packed } else { 0 })
            },
        )?;
        let descriptor =
            Descriptor::usual(self.fields.data.cast(), Device::CPU, self.dtype, layout)?;
        Some(self.with_flag(descriptor))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_flag(self, mut descriptor: Descriptor) -> Descriptor {
        // SAFETY: this is the array's own flag, and an import pairs the descriptor with a claim.
        unsafe { descriptor.set_writable(self.is_writable()) };
        descriptor
    }

    /// The size of an axis, and its stride in bytes.
    ///
    /// # Safety
    ///
    /// `k` is less than the rank.
    #[inline]
    unsafe fn axis(self, k: usize) -> (isize, isize) {
        // SAFETY: the array has a size for each axis.
        let size = unsafe { self.fields.shape.wrapping_add(k).read() };
        // SAFETY: and a stride.
        (size, unsafe { self.fields.strides.wrapping_add(k).read() })
    }
}

/// A dtype object that `ml_dtypes` added, with our name for it. Their elements are equally wide.
pub(in crate::python) struct Added<'py> {
    object: Bound<'py, PyAny>,
    dtype: DataType,
}

impl<'py> Added<'py> {
    /// That package gives its types our own names, and a whole byte to an element of fewer bits.
    pub(in crate::python) fn of(object: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        let py = object.py();
        let scalar = object.getattr(intern!(py, "type"))?.cast_into::<PyType>()?;
        if !scalar.getattr(intern!(py, "__module__"))?.eq(intern!(py, "ml_dtypes"))? {
            return Ok(None);
        }
        let bytes: usize = object.getattr(intern!(py, "itemsize"))?.extract()?;
        let dtype = scalar.name()?.to_string_lossy().parse::<DataType>().ok().filter(|dtype| {
            dtype.lanes() == 1
                && bytes.is_power_of_two()
                && bytes == usize::from(dtype.bits().div_ceil(8))
        });
        Ok(dtype.map(|dtype| Self { object: object.clone(), dtype }))
    }
}

impl Api {
    /// Reads an exact `ndarray` of one of NumPy's own numbers, if the ABI is loaded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::python) fn array<'a>(object: &'a Bound<'_, PyAny>) -> Option<Array<'a>> {
        Self::loaded(object.py())?.exact_array(object)
    }

    /// Likewise with the ABI at hand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::python) fn exact_array<'a>(
        &self,
        object: &'a Bound<'_, PyAny>,
    ) -> Option<Array<'a>> {
        self.is_exact(object).then(|| self.any_array(object, None))?
    }

    /// Reads an `ndarray` or a subclass whose dtype is one of NumPy's own numbers. With `added`, it
    /// must instead have that dtype.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::python) fn any_array<'a>(
        &self,
        object: &'a Bound<'_, PyAny>,
        added: Option<&Added<'_>>,
    ) -> Option<Array<'a>> {
        let fields = self.fields(object)?;
        // SAFETY: an array holds a reference to its dtype.
        let own = unsafe { fields.dtype.wrapping_byte_add(self.header).cast::<Dtype>().read() };
        // Python code can give any name to a record, which is built in and may hold pointers.
        let dtype = match (added, (0..BUILT_IN_TYPES).contains(&own.number)) {
            (Some(added), false) => {
                ptr::eq(fields.dtype, added.object.as_ptr()).then_some(added.dtype)
            }
            (None, true) => format::dtype_of(own.letter),
            _ => None,
        };
        let swapped = if cfg!(target_endian = "little") { b'>' } else { b'<' };
        (own.byte_order != swapped).then_some(Array { fields, dtype: dtype?, object: PhantomData })
    }

    /// The dtype of an `ndarray`, whatever a subclass says that it is.
    pub(in crate::python) fn dtype_object<'py>(
        &self,
        object: &Bound<'py, PyAny>,
    ) -> Option<Bound<'py, PyAny>> {
        let dtype = self.fields(object)?.dtype.cast_mut();
        // SAFETY: an array holds a reference to its dtype.
        Some(unsafe { Bound::from_borrowed_ptr(object.py(), dtype) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields(&self, object: &Bound<'_, PyAny>) -> Option<Fields> {
        // SAFETY: both are alive, and this runs no Python code.
        if unsafe { PyObject_TypeCheck(object.as_ptr(), self.ndarray.as_ptr().cast()) } == 0 {
            return None;
        }
        // SAFETY: the object is a live `ndarray` of a known ABI.
        Some(unsafe { object.as_ptr().wrapping_byte_add(self.header).cast::<Fields>().read() })
    }
}

#[cfg(test)]
mod tests;
