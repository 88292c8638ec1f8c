//! A record as a flat dict.

use alloc::format;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::python::Framework;
use crate::python::errors::blame;
use crate::python::frameworks::IntoArrays;
use crate::record::{ExportRecord, Tensors, give_members};
use crate::tensor::ManagedTensor;

/// Each member becomes an array as it leaves the record, with no [`Tensors`] between the two.
pub fn into_dict<R: ExportRecord>(
    py: Python<'_>,
    record: R,
    framework: Framework,
) -> PyResult<Bound<'_, PyDict>> {
    let (dict, mut outcome) = (PyDict::new(py), Ok(()));
    give_members(record, &mut |name, tensor| {
        if outcome.is_ok() {
            outcome = add(&dict, name, tensor, framework);
        }
    })?;
    outcome.map(|()| dict)
}

/// A dict of [`Tensor`](crate::python::Tensor)s.
pub fn into_plain_dict<R: ExportRecord>(py: Python<'_>, record: R) -> PyResult<Bound<'_, PyDict>> {
    into_dict(py, record, Framework::PLAIN)
}

fn add(
    dict: &Bound<'_, PyDict>,
    name: &str,
    tensor: ManagedTensor,
    framework: Framework,
) -> PyResult<()> {
    let array = framework.wrap(dict.py(), tensor);
    dict.set_item(name, array.map_err(|error| blame(dict.py(), &format!("`{name}`"), error))?)
}

impl IntoArrays for Tensors {
    fn into_arrays(self, py: Python<'_>, framework: Framework) -> PyResult<Bound<'_, PyAny>> {
        let dict = PyDict::new(py);
        self.into_iter().try_for_each(|(name, tensor)| add(&dict, &name, tensor, framework))?;
        Ok(dict.into_any())
    }
}

/// A dict of [`Tensor`](crate::python::Tensor)s, in order.
impl<'py> IntoPyObject<'py> for Tensors {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(self.into_arrays(py, Framework::PLAIN)?.cast_into()?)
    }
}
