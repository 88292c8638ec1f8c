//! A framework as a value: found from an object, or parsed from a name.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use pyo3::prelude::*;
use pyo3::types::PyMapping;

use super::{IntoArrays, convert};
use crate::DataType;
use crate::error::{Error, error};
use crate::python::Tensor;
use crate::python::export::Shared;
use crate::python::numpy::Api;
use crate::python::route::{Kind, Library, Route};

const NAMES: [(&str, Option<Library>); 6] = [
    ("numpy", Some(Library::Numpy)),
    ("torch", Some(Library::Torch)),
    ("jax", Some(Library::Jax)),
    ("tensorflow", Some(Library::Tensorflow)),
    ("cupy", Some(Library::Cupy)),
    ("dlpack", None),
];

/// How many mappings deep an array is looked for.
const MAX_DEPTH: usize = 8;

/// The kind of array to return, as a value that a class can keep from one call to the next.
///
/// It parses from `"numpy"`, `"torch"`, `"jax"`, `"tensorflow"` or `"cupy"`, and from `"dlpack"` for
/// a plain [`Tensor`]. Only [`wrap`](Self::wrap) imports the framework.
///
/// ```no_run
/// use dlpack_runtime::python::Framework;
/// use pyo3::prelude::*;
///
/// #[pyclass]
/// struct Sampler {
///     framework: Framework,
/// }
///
/// #[pymethods]
/// impl Sampler {
///     #[new]
///     fn new(framework: &str) -> PyResult<Self> {
///         Ok(Self { framework: framework.parse()? })
///     }
///
///     fn sample<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
///         self.framework.wrap(py, vec![0.5_f32, 1.5])
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Framework {
    library: Option<Library>,
    /// Which of JAX's CPU devices gets host data.
    cpu: i32,
}

impl Framework {
    pub(crate) const NUMPY: Self = Self::known(Library::Numpy);
    pub(in crate::python) const PLAIN: Self = Self { library: None, cpu: 0 };

    pub(in crate::python) const fn known(library: Library) -> Self {
        Self { library: Some(library), cpu: 0 }
    }

    /// The framework of an array, or that of the first array in a mapping that has one. For any
    /// other object it is `"dlpack"`. It remembers which of JAX's CPU devices has the array.
    ///
    /// # Errors
    ///
    /// If Python raises while the object is inspected.
    pub fn of<'py>(object: &impl AsRef<Bound<'py, PyAny>>) -> PyResult<Self> {
        Ok(Self::find(object.as_ref())?.unwrap_or(Self::PLAIN))
    }

    /// As `of`, but `None` for an object that belongs to none of the five.
    #[inline]
    pub(crate) fn find(object: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        match Api::loaded(object.py()).is_some_and(|api| api.is_exact(object)) {
            true => Ok(Some(Self::NUMPY)),
            false => Self::search(object, &mut Vec::new()),
        }
    }

    /// `around` has the address of each mapping that `object` lies in, as one may contain itself.
    fn search(object: &Bound<'_, PyAny>, around: &mut Vec<usize>) -> PyResult<Option<Self>> {
        let Kind { route, framework: library } = Kind::of(object)?;
        let cpu = if library == Some(Library::Jax) { convert::jax_cpu_of(object)? } else { 0 };
        if library.is_some() {
            return Ok(Some(Self { library, cpu }));
        }
        let address = object.as_ptr().addr();
        if !matches!(route, Route::Other) || around.len() == MAX_DEPTH || around.contains(&address)
        {
            return Ok(None);
        }
        let Ok(mapping) = object.cast::<PyMapping>() else { return Ok(None) };
        around.push(address);
        // One value at a time, because a mapping may load each from a file.
        for key in mapping.try_iter()? {
            if let Some(found) = Self::search(&mapping.get_item(key?)?, around)? {
                return Ok(Some(found));
            }
        }
        around.pop();
        Ok(None)
    }

    /// Returns `value` as this framework's array, or a record as a dict of them. It shares or copies
    /// as the framework's wrapper does, such as [`Torch`](super::Torch).
    ///
    /// # Errors
    ///
    /// If `value` cannot be exported, or the framework cannot take its dtype or device.
    #[inline]
    pub fn wrap(self, py: Python<'_>, value: impl IntoArrays) -> PyResult<Bound<'_, PyAny>> {
        value.into_arrays(py, self)
    }

    /// Whether its arrays keep a dtype as it is.
    #[inline]
    pub(in crate::python) fn keeps(self, py: Python<'_>, dtype: DataType) -> PyResult<bool> {
        Ok(self.library != Some(Library::Jax) || convert::jax_keeps(py, dtype)?)
    }

    #[inline]
    pub(super) fn give(self, py: Python<'_>, shared: Arc<Shared>) -> PyResult<Bound<'_, PyAny>> {
        match self.library {
            Some(Library::Numpy) => convert::numpy(py, shared),
            Some(Library::Torch) => convert::torch(py, shared),
            Some(Library::Jax) => convert::jax(py, shared, self.cpu),
            Some(Library::Tensorflow) => convert::tensorflow(py, shared),
            Some(Library::Cupy) => convert::cupy(py, shared),
            None => Ok(Tensor::new(py, shared)?.into_any()),
        }
    }
}

impl FromStr for Framework {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = NAMES.iter().find(|(known, _)| *known == name);
        known.map(|&(_, library)| Self { library, cpu: 0 }).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name).join("\", \"");
            error!(Value, "expected a framework, one of \"{names}\", got {name:?}")
        })
    }
}

impl fmt::Display for Framework {
    /// The name that it parses from.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = NAMES.iter().find(|(_, library)| *library == self.library);
        f.pad(known.map_or("", |(name, _)| name))
    }
}
