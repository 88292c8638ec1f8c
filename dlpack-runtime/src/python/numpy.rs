//! The part of NumPy's C ABI that reads and makes arrays, which costs far less than its Python
//! protocols.
//!
//! The layouts and table slots are those of `ndarraytypes.h` and `__multiarray_api.h`, and are the
//! same in NumPy 1 and 2. With any other ABI version, callers fall back to `__dlpack__`.

use alloc::vec;
use core::ffi::{c_int, c_uint, c_void};
use core::marker::PhantomData;
use core::mem::transmute;
use core::ptr::{self, NonNull};

use pyo3::exceptions::PyImportError;
use pyo3::ffi::{PyObject, PyObject_TypeCheck, PyTypeObject};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCapsule, PyType};

use super::errors::tolerate;
use super::format::Described;
use super::once::remember;
use super::{Tensor, format};
use crate::tensor::Descriptor;
use crate::value::Layout;
use crate::{DataType, Device, Error};

/// Up to this rank, making an array needs no allocation for its shape.
const INLINE_RANK: usize = 6;

const ABI_VERSIONS: [c_uint; 2] = [0x0100_0009, 0x0200_0000];
const BUILT_IN_TYPES: c_int = 24;
const WRITEABLE: c_int = 0x400;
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

type GetAbiVersion = unsafe extern "C" fn() -> c_uint;
type DescrFromType = unsafe extern "C" fn(c_int) -> *mut PyObject;
type NewFromDescr = unsafe extern "C" fn(
    *mut PyTypeObject,
    *mut PyObject,
    c_int,
    *const isize,
    *const isize,
    *mut c_void,
    c_int,
    *mut PyObject,
) -> *mut PyObject;
type SetBaseObject = unsafe extern "C" fn(*mut PyObject, *mut PyObject) -> c_int;

/// An array's fields. It is described before any Python code runs, which could reshape the array.
#[derive(Clone, Copy)]
pub(super) struct Array<'a> {
    fields: Fields,
    dtype: DataType,
    object: PhantomData<&'a PyObject>,
}

impl Array<'_> {
    /// The memory lives as long as the array does.
    pub(super) fn describe(self) -> Result<Described, Error> {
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
    pub(super) fn describe_usual(self) -> Option<Descriptor> {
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
        let writable = self.fields.flags & (WRITEABLE | WARN_ON_WRITE) == WRITEABLE;
        // SAFETY: this is the array's own flag, and an import pairs the descriptor with a claim.
        unsafe { descriptor.set_writable(writable) };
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
pub(super) struct Added<'py> {
    object: Bound<'py, PyAny>,
    dtype: DataType,
}

impl<'py> Added<'py> {
    /// That package gives its types our own names, and a whole byte to an element of fewer bits.
    pub(super) fn of(object: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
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

pub(super) struct Api {
    pub(super) ndarray: Py<PyType>,
    dlpack: Option<Py<PyAny>>,
    /// Where an object's own fields start, which the stable ABI of free-threaded Python hides.
    header: usize,
    descr_from_type: DescrFromType,
    new_from_descr: NewFromDescr,
    set_base_object: SetBaseObject,
}

static API: PyOnceLock<Option<Api>> = PyOnceLock::new();

impl Api {
    /// Imports NumPy if need be. Gives `None` if its ABI is not one of the known ones.
    #[inline]
    pub(super) fn get(py: Python<'_>) -> PyResult<Option<&'static Self>> {
        remember(py, &API, || Self::load(py)).map(Option::as_ref)
    }

    #[cold]
    fn load(py: Python<'_>) -> PyResult<Option<Self>> {
        let version = py.import("numpy")?.getattr("__version__")?.str()?;
        let package = if version.to_cow()?.starts_with("1.") { "core" } else { "_core" };
        let module = py.import(alloc::format!("numpy.{package}._multiarray_umath"));
        let Some(module) = tolerate::<PyImportError, _>(py, module)? else { return Ok(None) };
        let capsule = module.getattr_opt("_ARRAY_API")?;
        let table =
            |capsule: Bound<'_, _>| capsule.cast::<PyCapsule>().ok()?.pointer_checked(None).ok();
        let Some(table) = capsule.and_then(table) else { return Ok(None) };
        let header = py.get_type::<PyAny>().getattr("__basicsize__")?.extract()?;
        // SAFETY: the table is a static array of pointers. Slot 0 is in every version, and the
        // others are read only in versions that have them.
        let slot =
            |index| unsafe { table.as_ptr().cast::<*mut c_void>().wrapping_add(index).read() };
        // SAFETY: slot 0 is `PyArray_GetNDArrayCVersion`.
        let abi_version = unsafe { transmute::<*mut c_void, GetAbiVersion>(slot(0)) };
        // SAFETY: it only returns a constant.
        if !ABI_VERSIONS.contains(&unsafe { abi_version() }) {
            return Ok(None);
        }
        // SAFETY: slot 2 is the static `PyArray_Type`.
        let ndarray = unsafe { PyType::from_borrowed_type_ptr(py, slot(2).cast()) };
        Ok(Some(Self {
            dlpack: ndarray.getattr_opt("__dlpack__")?.map(Bound::unbind),
            ndarray: ndarray.unbind(),
            header: first_field(header, py.version_info() >= (3, 15)),
            // SAFETY: slot 45 is `PyArray_DescrFromType`.
            descr_from_type: unsafe { transmute::<*mut c_void, DescrFromType>(slot(45)) },
            // SAFETY: slot 94 is `PyArray_NewFromDescr`.
            new_from_descr: unsafe { transmute::<*mut c_void, NewFromDescr>(slot(94)) },
            // SAFETY: slot 282 is `PyArray_SetBaseObject`.
            set_base_object: unsafe { transmute::<*mut c_void, SetBaseObject>(slot(282)) },
        }))
    }

    /// Reads an exact `ndarray` of one of NumPy's own numbers, if the ABI is loaded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn array<'a>(object: &'a Bound<'_, PyAny>) -> Option<Array<'a>> {
        let api = API.get(object.py())?.as_ref()?;
        if object.get_type_ptr().cast() != api.ndarray.as_ptr() {
            return None;
        }
        api.any_array(object, None)
    }

    /// Reads an `ndarray` or a subclass whose dtype is one of NumPy's own numbers. With `added`, it
    /// must instead have that dtype.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn any_array<'a>(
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
    pub(super) fn dtype_object<'py>(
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

    /// Whether this is `ndarray.__dlpack__`, and not a subclass's.
    pub(super) fn is_own_dlpack(&self, method: &Bound<'_, PyAny>) -> bool {
        self.dlpack.as_ref().is_some_and(|own| own.is(method))
    }

    /// An array over the memory of a tensor.
    ///
    /// # Safety
    ///
    /// The host may read that memory, and `letter` names a number as wide as one of its elements.
    pub(super) unsafe fn wrap<'py>(
        &self,
        tensor: Bound<'py, Tensor>,
        letter: u8,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = tensor.py();
        let descriptor = tensor.get().shared().descriptor();
        let rank = descriptor.layout().rank();
        let (mut inline, mut heap);
        let axes = if rank <= INLINE_RANK {
            inline = [0; 2 * INLINE_RANK];
            &mut inline[..]
        } else {
            heap = vec![0; 2 * rank];
            &mut heap[..]
        };
        let (shape, strides) = axes.split_at_mut(rank);
        format::byte_axes(descriptor, shape, strides)?;
        // Given null, NumPy would allocate. An empty array reads nothing, so any aligned address
        // serves.
        let data =
            NonNull::new(descriptor.first().base).unwrap_or(NonNull::<u128>::dangling().cast());
        let flags = if descriptor.is_read_only() { 0 } else { WRITEABLE };

        // SAFETY: the thread is attached, and this function takes a letter as well as a type
        // number.
        let dtype = unsafe { (self.descr_from_type)(letter.into()) };
        if dtype.is_null() {
            return Err(PyErr::fetch(py));
        }
        let (ndarray, data) = (self.ndarray.as_ptr().cast(), data.as_ptr().cast());
        // SAFETY: both lists have `rank` values. With the caller's `letter` they describe the tensor's
        // memory, which the host may read. The reference to `dtype` is ours to give.
        let array = unsafe {
            (self.new_from_descr)(
                ndarray,
                dtype,
                rank as c_int,
                shape.as_ptr(),
                strides.as_ptr(),
                data,
                flags,
                ptr::null_mut(),
            )
        };
        // SAFETY: that gave a new reference, or null with an exception set.
        let array = unsafe { Bound::from_owned_ptr_or_err(py, array) }?;
        // SAFETY: the array is new. It takes the reference to the tensor even on failure.
        match unsafe { (self.set_base_object)(array.as_ptr(), tensor.into_ptr()) } {
            0 => Ok(array),
            _ => Err(PyErr::fetch(py)),
        }
    }
}

/// From Python 3.15 NumPy pads the object header to 8 bytes, which a free-threaded 32-bit one is not.
fn first_field(header: usize, is_padded: bool) -> usize {
    if is_padded { header.next_multiple_of(8) } else { header }
}

#[cfg(test)]
mod tests;
