//! What a Python type says about its instances: how to import them, and whose arrays they are.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::{c_int, c_void};
use std::sync::{Mutex, OnceLock, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyString, PyType};

use super::{Tensor, numpy, protocol};
use crate::ffi::{
    DLDeviceType, DLManagedTensorVersioned, DLPackExchangeAPI, DLPackExchangeAPIHeader,
};

/// How many types are remembered. Each is kept alive meanwhile, so that its address is not reused.
const CAPACITY: usize = 32;

/// The functions of an exchange table that this crate calls.
#[derive(Clone, Copy)]
pub(super) struct Exchange {
    pub(super) from_python:
        unsafe extern "C" fn(*mut c_void, *mut *mut DLManagedTensorVersioned) -> c_int,
    pub(super) to_python: crate::ffi::DLPackManagedTensorToPyObjectNoSync,
    pub(super) current_stream:
        Option<unsafe extern "C" fn(DLDeviceType, i32, *mut *mut c_void) -> c_int>,
}

#[derive(Clone, Copy)]
pub(super) enum Route {
    /// This extension module's own [`Tensor`].
    Own,
    Capsule,
    Table(Exchange),
    /// The type has `__dlpack__`.
    Method,
    /// One of NumPy's scalars.
    Scalar,
    /// A buffer, or an object whose `__dlpack__` is not on its type, or no array at all.
    Other,
}

/// The frameworks that are known by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Library {
    Numpy,
    Torch,
    Jax,
    Tensorflow,
    Cupy,
}

#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub(super) route: Route,
    pub(super) framework: Option<Library>,
}

/// `torch.Tensor`, which is common enough to be found without a lock.
static TORCH: OnceLock<(Py<PyType>, Exchange)> = OnceLock::new();

/// The exchange table, if the object is exactly a `torch.Tensor` and one has been seen before.
#[inline]
pub(super) fn plain_torch(object: &Bound<'_, PyAny>) -> Option<Exchange> {
    let (class, exchange) = TORCH.get()?;
    (class.as_ptr() == object.get_type_ptr().cast()).then_some(*exchange)
}

impl Kind {
    #[inline]
    pub(super) fn of(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        match plain_torch(object) {
            Some(exchange) => {
                Ok(Self { route: Route::Table(exchange), framework: Some(Library::Torch) })
            }
            None => Self::of_type(object.get_type()),
        }
    }

    pub(super) fn of_type(class: Bound<'_, PyType>) -> PyResult<Self> {
        static KNOWN: Mutex<VecDeque<(Py<PyType>, Kind)>> = Mutex::new(VecDeque::new());
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);

        if let Some((_, kind)) = known().iter().find(|(known, _)| known.is(&class)) {
            return Ok(*kind);
        }
        let kind = Self::inspect(&class)?;
        let evicted = {
            let mut known = known();
            known.push_front((class.unbind(), kind));
            if known.len() > CAPACITY { known.pop_back() } else { None }
        };
        // Freeing a class runs Python code, so the lock is released first.
        drop(evicted);
        Ok(kind)
    }

    #[cold]
    fn inspect(class: &Bound<'_, PyType>) -> PyResult<Self> {
        let py = class.py();
        let bases = bases(class)?;
        let inherited = bases.iter().find_map(|base| framework(base).transpose()).transpose()?;
        let kind = Self { route: route(class, &bases)?, framework: inherited };
        match (framework(class)?, kind.route) {
            (Some(Library::Numpy), _) => drop(numpy::Api::get(py)?),
            (Some(Library::Torch), Route::Table(exchange)) => {
                drop(TORCH.set((class.clone().unbind(), exchange)))
            }
            _ => {}
        }
        Ok(kind)
    }
}

fn route(class: &Bound<'_, PyType>, bases: &[Bound<'_, PyType>]) -> PyResult<Route> {
    let py = class.py();
    if class.is(py.get_type::<Tensor>()) {
        return Ok(Route::Own);
    } else if class.is(py.get_type::<PyCapsule>()) {
        return Ok(Route::Capsule);
    }
    for base in bases {
        let names = base.getattr("__dict__")?;
        if names.contains("__dlpack_c_exchange_api__")? {
            match class.getattr_opt("__dlpack_c_exchange_api__")?.and_then(exchange) {
                Some(exchange) => return Ok(Route::Table(exchange)),
                None => break,
            }
        }
        // From NumPy 2.6 a scalar has a `__dlpack__`, which takes less than its buffer does.
        if names.contains("__dlpack__")? && is_named(base, "numpy", "generic")? {
            return Ok(Route::Scalar);
        }
        // An inherited table would bypass these overrides.
        let overrides = names.contains("__dlpack__")? || names.contains("__torch_function__")?;
        if overrides && !is_parameter(base)? {
            break;
        }
    }
    Ok(match class.hasattr("__dlpack__")? {
        true => Route::Method,
        false if inherits(class, "numpy", "generic")? => Route::Scalar,
        false => Route::Other,
    })
}

/// PyO3's `mro` panics if a metaclass raises.
fn bases<'py>(class: &Bound<'py, PyType>) -> PyResult<Vec<Bound<'py, PyType>>> {
    class.getattr("__mro__")?.extract()
}

/// Whether the class is, or derives from, the one of this name in this package.
pub(super) fn inherits(class: &Bound<'_, PyType>, package: &str, name: &str) -> PyResult<bool> {
    for base in bases(class)? {
        if is_named(&base, package, name)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_named(class: &Bound<'_, PyType>, package: &str, name: &str) -> PyResult<bool> {
    Ok(class.name()? == name && package_of(class)? == package)
}

/// It is empty for a class that names no module.
fn package_of(class: &Bound<'_, PyType>) -> PyResult<String> {
    let module =
        class.getattr_opt("__module__")?.and_then(|name| name.cast_into::<PyString>().ok());
    let package =
        |module: Bound<'_, PyString>| Some(module.to_string_lossy().split('.').next()?.into());
    Ok(module.and_then(package).unwrap_or_default())
}

/// PyTorch's `Parameter`, whose `__torch_function__` only switches the inherited one off.
fn is_parameter(class: &Bound<'_, PyType>) -> PyResult<bool> {
    Ok(class.name()? == "Parameter" && class.getattr("__module__")?.eq("torch.nn.parameter")?)
}

/// The exchange table in a capsule, if it has a usable one of our major version.
fn exchange(capsule: Bound<'_, PyAny>) -> Option<Exchange> {
    let capsule = capsule.cast_into::<PyCapsule>().ok()?;
    let mut table = capsule
        .pointer_checked(Some(protocol::EXCHANGE_TABLE))
        .ok()?
        .as_ptr()
        .cast::<DLPackExchangeAPIHeader>();
    let mut newer = u32::MAX;
    loop {
        // SAFETY: a capsule of this name, and each `prev_api`, points to a header that lives for
        // ever.
        let header = unsafe { table.as_ref() }?;
        match header.version.major {
            major if major == protocol::VERSION.major => break,
            major if major < newer => (table, newer) = (header.prev_api, major),
            _ => return None,
        }
    }
    // SAFETY: with this major version, the header starts a whole table.
    let table = unsafe { table.cast::<DLPackExchangeAPI>().read() };
    Some(Exchange {
        from_python: table.managed_tensor_from_py_object_no_sync?,
        to_python: table.managed_tensor_to_py_object_no_sync,
        current_stream: table.current_work_stream,
    })
}

/// Knows a framework's array class by name, so that no framework is imported to ask.
fn framework(class: &Bound<'_, PyType>) -> PyResult<Option<Library>> {
    Ok(match (&*package_of(class)?, &*class.name()?.to_string_lossy()) {
        ("numpy", "ndarray" | "generic") => Some(Library::Numpy),
        ("torch", "Tensor") => Some(Library::Torch),
        ("jax" | "jaxlib", "Array" | "ArrayImpl") => Some(Library::Jax),
        ("tensorflow", "Tensor" | "EagerTensor" | "Variable") => Some(Library::Tensorflow),
        ("cupy", "ndarray") => Some(Library::Cupy),
        _ => None,
    })
}
