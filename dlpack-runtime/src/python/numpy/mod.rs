//! The part of NumPy's C ABI that reads and makes arrays, which costs far less than its Python
//! protocols.
//!
//! The layouts and table slots are those of `ndarraytypes.h` and `__multiarray_api.h`, and are the
//! same in NumPy 1 and 2. With any other ABI version, callers fall back to `__dlpack__`.

mod make;
mod read;

use core::ffi::{c_int, c_uint, c_void};
use core::mem::transmute;

use pyo3::exceptions::PyImportError;
use pyo3::ffi::{PyObject, PyTypeObject};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCapsule, PyType};

pub(super) use self::read::{Added, Array};
use super::errors::tolerate;
use super::once::remember;

/// Whether NumPy's sizes are `i64`s.
pub(super) const IS_WIDE: bool = isize::BITS == i64::BITS;

const ABI_VERSIONS: [c_uint; 2] = [0x0100_0009, 0x0200_0000];
const WRITEABLE: c_int = 0x400;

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

    /// The ABI, if it is known and has been loaded.
    #[inline]
    pub(super) fn loaded(py: Python<'_>) -> Option<&'static Self> {
        API.get(py)?.as_ref()
    }

    /// Whether the object is an `ndarray`, and of no subclass.
    #[inline]
    pub(super) fn is_exact(&self, object: &Bound<'_, PyAny>) -> bool {
        object.get_type_ptr().cast() == self.ndarray.as_ptr()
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

    /// Whether this is `ndarray.__dlpack__`, and not a subclass's.
    pub(super) fn is_own_dlpack(&self, method: &Bound<'_, PyAny>) -> bool {
        self.dlpack.as_ref().is_some_and(|own| own.is(method))
    }
}

/// From Python 3.15 NumPy pads the object header to 8 bytes, which a free-threaded 32-bit one is not.
fn first_field(header: usize, is_padded: bool) -> usize {
    if is_padded { header.next_multiple_of(8) } else { header }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_field_is_padded_only_where_numpy_pads_it() {
        let offsets = |is_padded| [8, 16, 20, 32].map(|size| super::first_field(size, is_padded));
        assert_eq!((offsets(false), offsets(true)), ([8, 16, 20, 32], [8, 16, 24, 32]));
    }
}
