//! What a type that says `cast` takes besides arrays: all that `numpy.asarray` finds numbers in.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use pyo3::exceptions::{PyException, PyImportError, PyOverflowError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt, PyList, PyMemoryView, PyTuple};

use super::masked::{refuse_masked, refuse_masked_exporter};
use super::ndarray::import_array;
use super::{buffer, by_method};
use crate::cast::{Step, can_cast};
use crate::python::errors::{dtype_refusal, tolerate};
use crate::python::numpy::Added;
use crate::signature::Signature;
use crate::tensor::Allocation;
use crate::{DataType, IntoDlpack, ManagedTensor};

/// Answers the `refusal` of an object that is no array, or whose dtype DLPack lacks. Any other stands.
///
/// The tensor is read-only: it may be a copy, so that an enum's mutable variant would lose its writes.
#[inline(never)]
pub(super) fn instead_of(
    refusal: PyErr,
    object: &Bound<'_, PyAny>,
    signature: &Signature,
) -> PyResult<ManagedTensor> {
    let py = object.py();
    if !refusal.is_instance_of::<PyTypeError>(py) {
        return Err(refusal);
    }
    let Some(numpy) = tolerate::<PyImportError, _>(py, py.import("numpy"))? else {
        return Err(refusal);
    };
    Numbers { numpy, object, signature }.import().map(ManagedTensor::into_read_only)
}

struct Numbers<'a, 'py> {
    numpy: Bound<'py, PyModule>,
    object: &'a Bound<'py, PyAny>,
    signature: &'a Signature,
}

impl<'py> Numbers<'_, 'py> {
    fn import(&self) -> PyResult<ManagedTensor> {
        let (object, py) = (self.object, self.numpy.py());
        let array = self.numpy.call_method1(intern!(py, "asanyarray"), (object,))?;
        refuse_masked(&array)?;
        if !object.hasattr(intern!(py, "__array__"))? {
            self.refuse_masked_items(object, array.getattr(intern!(py, "ndim"))?.extract()?)?;
        }
        let array = self.numpy.call_method1(intern!(py, "asarray"), (array,))?;
        let dtype = array.getattr(intern!(py, "dtype"))?;
        let size: usize = dtype.getattr(intern!(py, "itemsize"))?.extract()?;
        let is_list = object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>();
        let converted = |dtype: &str| self.tensor(&array.call_method1("astype", (dtype,))?);
        match dtype.getattr(intern!(py, "kind"))?.extract()? {
            'O' => self.of_objects(&array),
            // NumPy makes floats of an empty list, and of integers that need both of its widest types.
            'f' if is_list && !self.takes_floats() => {
                self.of_objects(&self.numpy.call_method1("asarray", (object, "O"))?)
            }
            // DLPack has no `longdouble`.
            'f' if size > 8 => converted("float64"),
            'c' if size > 16 => converted("complex128"),
            'b' | 'i' | 'u' | 'f' | 'c'
                if !dtype.getattr(intern!(py, "isnative"))?.is_truthy()? =>
            {
                converted(&dtype.getattr("name")?.extract::<String>()?)
            }
            'M' | 'm' | 'S' | 'T' | 'U' => Err(self.no_number(dtype.str()?)),
            _ => self.tensor(&array),
        }
    }

    fn tensor(&self, array: &Bound<'py, PyAny>) -> PyResult<ManagedTensor> {
        import_array(array, self.signature)?.map_or_else(|| by_method(array, None), Ok)
    }

    fn takes_floats(&self) -> bool {
        let mut dtypes = Vec::new();
        self.signature.list_dtypes(&mut dtypes).is_none()
            || dtypes.into_iter().any(|dtype| can_cast(DataType::F64, dtype))
    }

    /// NumPy drops the mask of an array in a sequence. `depth` is the number of axes that are left.
    fn refuse_masked_items(&self, object: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        let py = object.py();
        if object.is_exact_instance_of::<PyFloat>() || object.is_exact_instance_of::<PyInt>() {
            return Ok(());
        }
        if !object.is_exact_instance_of::<PyList>() && object.hasattr(intern!(py, "__array__"))? {
            return refuse_masked(&self.numpy.call_method1(intern!(py, "asanyarray"), (object,))?);
        }
        // NumPy too goes on to the items if a buffer is refused.
        if buffer::is_offered_by(object) {
            if let Some(view) = tolerate::<PyException, _>(py, PyMemoryView::from(object))? {
                return refuse_masked_exporter(view.into_any());
            }
        }
        // An image has axes, and no items.
        let items =
            if depth == 0 { None } else { tolerate::<PyTypeError, _>(py, object.try_iter())? };
        items.into_iter().flatten().try_for_each(|item| self.refuse_masked_items(&item?, depth - 1))
    }

    /// An array of Python objects, which takes the step of its highest.
    fn of_objects(&self, array: &Bound<'py, PyAny>) -> PyResult<ManagedTensor> {
        let (mut highest, mut integers) = (Step::Bool, Vec::new());
        // A broadcast array may have far more elements than memory.
        let count: usize = array.getattr("size")?.extract()?;
        let bytes = count as u128 * size_of::<i128>() as u128;
        integers.try_reserve_exact(count).map_err(|_| Allocation::failed(bytes))?;
        for item in array.getattr("flat")?.try_iter()? {
            array.py().check_signals()?;
            let item = item?;
            let (step, integer) = self.classify(&item)?;
            highest = highest.max(step);
            integers.extend(integer);
        }
        let dtype = match highest {
            Step::Bool => "bool",
            Step::Integer => {
                let shape: Vec<i64> = array.getattr("shape")?.extract()?;
                return Ok(integers.into_builder().shape(shape).build()?);
            }
            Step::Float => "float64",
            Step::Complex => "complex128",
        };
        self.tensor(&array.call_method1("astype", (dtype,))?)
    }

    /// The step of one object, and its value if that is an integer. One too large for any dtype counts
    /// as a float.
    fn classify(&self, item: &Bound<'py, PyAny>) -> PyResult<(Step, Option<i128>)> {
        let py = item.py();
        // Every scalar and array of NumPy's has `__float__`, be it a date.
        let dtype = item.getattr_opt(intern!(py, "dtype"))?;
        let kind = match &dtype {
            Some(dtype) => {
                dtype.getattr_opt(intern!(py, "kind"))?.map(|kind| kind.extract()).transpose()?
            }
            None => None,
        };
        if kind.is_some() {
            refuse_masked(item)?;
        }
        if item.is_instance_of::<PyBool>() || kind == Some('b') {
            return Ok((Step::Bool, Some(item.is_truthy()?.into())));
        }
        if item.is_instance_of::<PyComplex>() || kind == Some('c') {
            return Ok((Step::Complex, None));
        }
        let is_real = match (kind, dtype) {
            // Raw bytes have this kind too, and their `__float__` parses them as text.
            (Some('V'), Some(dtype)) => Added::of(&dtype)?.is_some(),
            _ => kind.is_none_or(|kind| "iuf".contains(kind)),
        };
        if is_real {
            if item.hasattr(intern!(py, "__index__"))? {
                // With the stable ABI, PyO3 takes an `i128` only from an `int` itself.
                let integer = item.call_method0("__index__").and_then(|index| index.extract());
                let integer = tolerate::<PyOverflowError, _>(py, integer);
                if let Some(integer) = tolerate::<PyTypeError, _>(py, integer)?.flatten() {
                    return Ok((Step::Integer, Some(integer)));
                }
            }
            if tolerate::<PyTypeError, _>(py, item.extract::<f64>())?.is_some() {
                return Ok((Step::Float, None));
            }
        }
        Err(self.no_number(item.get_type().fully_qualified_name()?))
    }

    #[cold]
    fn no_number(&self, found: impl core::fmt::Display) -> PyErr {
        let class = match self.object.get_type().fully_qualified_name() {
            Ok(class) => class,
            Err(error) => return error,
        };
        let found = format!("{found}");
        let got = if class == found.as_str() { found } else { format!("{class} with {found}") };
        dtype_refusal(self.numpy.py(), format!("expected an array or numbers, got {got}"))
    }
}
