//! What `custom_op.py` asks about a function: its schema, and the outputs of a call.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList};

use super::Operator;
use crate::error::error;
use crate::function::{Function, Parameter, Position, Scalar, ScalarKind, ScalarParameter};
use crate::python::function::Object;
use crate::python::function::outline::{Outline, infer};
use crate::value::Order;

type Value<'py> = Bound<'py, PyAny>;

/// A name, its type in a schema, and a list that holds its default if it has one.
type Entry<'py> = (&'static str, String, Vec<Value<'py>>);

#[pyclass(frozen, module = "dlpack_runtime")]
#[cfg_attr(any(Py_3_14, all(Py_3_10, not(Py_LIMITED_API))), pyo3(immutable_type))]
pub(super) struct Description {
    pub(super) function: &'static Function,
    pub(super) operator: &'static Operator,
}

#[pymethods]
impl Description {
    fn name(&self) -> &'static str {
        self.function.name
    }

    /// What the operator takes, in order.
    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Vec<Entry<'py>>> {
        let tensors = self.function.first_instance()?;
        let entry = |position| match position {
            Position::Tensor { index, is_optional } => {
                let Parameter { name, is_written, .. } = tensors[index];
                let alias = if is_written { format!("(a{index}!)") } else { String::new() };
                let kind = format!("Tensor{alias}{}", if is_optional { "?" } else { "" });
                Ok((name, kind, Vec::from_iter(is_optional.then(|| py.None().into_bound(py)))))
            }
            Position::Scalar(index) => scalar_entry(py, &self.function.scalars[index]),
        };
        inputs(self.function)?.map(entry).collect()
    }

    /// Each output's name, whether it is always on the host, if it is column-major how many axes its
    /// element adds, and whether its type may read it before the call has zeroed it.
    #[expect(clippy::type_complexity, reason = "Python takes it as a tuple")]
    fn outputs(&self) -> PyResult<Vec<(&'static str, bool, Option<usize>, bool)>> {
        let describe = |output: &Parameter| {
            let is_by_columns = output.order() == Order::ColumnMajor;
            let last_axes = is_by_columns.then(|| output.signature.element.rank());
            (output.name, output.is_on_host(), last_axes, !output.is_slice)
        };
        let tensors = self.function.first_instance()?.iter();
        Ok(tensors.filter(|tensor| tensor.is_output).map(describe).collect())
    }

    /// Checks one value for each of the parameters, and gives the dtype and shape of each output.
    fn infer<'py>(
        &self,
        values: Vec<Value<'py>>,
        agree: &Value<'py>,
    ) -> PyResult<Vec<(String, Vec<Value<'py>>)>> {
        let (function, py) = (self.function, agree.py());
        let (mut tensors, mut scalars, mut symbols) = (Vec::new(), Vec::new(), Vec::new());
        for (position, value) in inputs(function)?.zip(values) {
            match position {
                Position::Tensor { index, .. } => tensors.push(outline(function, index, &value)?),
                Position::Scalar(index) => {
                    scalars.push(read(&function.scalars[index], value, &mut symbols)?);
                }
            }
        }
        let sizes = function.runner().and_then(|runner| (runner.sizes)(&scalars));
        let sizes = sizes.map_err(|error| function.refusal(error))?;
        let agree = |size: &Value<'py>, other: &Value<'py>| agree.call1((size, other))?.is_truthy();
        let outputs = infer(py, function, &tensors, sizes, &symbols, &|_| true, &agree)?;
        Ok(outputs.into_iter().map(|output| (output.dtype.to_string(), output.shape)).collect())
    }
}

/// The arguments of a call from Python: those that the operator takes, and the outputs.
pub(super) fn split<'py>(
    py: Python<'py>,
    function: &'static Function,
    tensors: &[Object<'_, 'py>],
    scalars: &[Scalar<'_>],
) -> PyResult<(Vec<Value<'py>>, Vec<Value<'py>>)> {
    let value = |position| match position {
        Position::Tensor { index, .. } => tensors[index].into_bound_py_any(py),
        Position::Scalar(index) => to_python(py, &scalars[index]),
    };
    let pairs = function.first_instance()?.iter().zip(tensors);
    let outputs = pairs.filter(|(own, _)| own.is_output).map(|(_, y)| y.into_bound_py_any(py));
    Ok((inputs(function)?.map(value).collect::<PyResult<_>>()?, outputs.collect::<PyResult<_>>()?))
}

/// What a caller passes, less the outputs.
fn inputs(function: &'static Function) -> PyResult<impl Iterator<Item = Position>> {
    let tensors = function.first_instance()?;
    let is_output =
        |at: &Position| matches!(*at, Position::Tensor { index, .. } if tensors[index].is_output);
    Ok(function.passed.iter().copied().filter(move |at| !is_output(at)))
}

fn scalar_entry<'py>(py: Python<'py>, scalar: &ScalarParameter) -> PyResult<Entry<'py>> {
    let kind = match kind_of(scalar)? {
        ScalarKind::Integer => "SymInt",
        ScalarKind::Float => "float",
        ScalarKind::Bool => "bool",
        ScalarKind::Text => "str",
        ScalarKind::Sizes(_) => "SymInt[]",
    };
    let default = scalar.default.map(|default| to_python(py, &default()?)).transpose()?;
    Ok((scalar.name, kind.into(), Vec::from_iter(default)))
}

fn kind_of(scalar: &ScalarParameter) -> PyResult<ScalarKind> {
    let name = scalar.name;
    Ok(scalar.kind.ok_or_else(|| error!(Unsupported, "only an eager call can pass `{name}`"))?)
}

fn to_python<'py>(py: Python<'py>, scalar: &Scalar<'_>) -> PyResult<Value<'py>> {
    match scalar {
        Scalar::Integer(value) => value.into_bound_py_any(py),
        Scalar::Float(value) => value.into_bound_py_any(py),
        Scalar::Bool(value) => value.into_bound_py_any(py),
        Scalar::Text(text) => text.into_bound_py_any(py),
        Scalar::Sizes(sizes) => Ok(PyList::new(py, sizes.iter())?.into_any()),
    }
}

/// Reading a `SymInt` would fix its value in the graph. So it goes among the `symbols`, and 1 stands for it,
/// which every integer type holds. The true value is checked when the program runs.
fn read<'py>(
    scalar: &ScalarParameter,
    value: Value<'py>,
    symbols: &mut Vec<(&'static str, Vec<Value<'py>>)>,
) -> PyResult<Scalar<'static>> {
    let mut integers = |values: Vec<Value<'py>>| {
        let is_number = |value: &Value<'py>| value.is_instance_of::<PyInt>();
        let number = |value| if is_number(value) { value.extract() } else { Ok(1) };
        let numbers = values.iter().map(number).collect::<PyResult<Vec<i64>>>();
        if !values.iter().all(is_number) {
            symbols.push((scalar.name, values));
        }
        numbers
    };
    Ok(match kind_of(scalar)? {
        ScalarKind::Integer => Scalar::Integer(integers([value].into())?[0].into()),
        ScalarKind::Float => Scalar::Float(value.extract()?),
        ScalarKind::Bool => Scalar::Bool(value.extract()?),
        ScalarKind::Text => Scalar::Text(value.extract::<String>()?.into()),
        ScalarKind::Sizes(_) => Scalar::Sizes(integers(value.extract()?)?.into()),
    })
}

fn outline<'py>(
    function: &Function,
    index: usize,
    tensor: &Value<'py>,
) -> PyResult<Option<Outline<'py>>> {
    let parameter = &function.first_instance()?[index];
    let refusal = |error| function.refusal(parameter.blame(error));
    if tensor.is_none() {
        let is_it = |at: &Position| matches!(*at, Position::Tensor { index: own, is_optional: true } if own == index);
        return match function.passed.iter().any(is_it) {
            true => Ok(None),
            false => Err(refusal(error!(DataType, "expected a tensor, got None")).into()),
        };
    }
    let name = tensor.getattr("dtype")?.to_string();
    let dtype = name.trim_start_matches("torch.").parse();
    let dtype =
        dtype.map_err(|_| refusal(error!(DataType, "an operator cannot take the dtype {name}")))?;
    Ok(Some(Outline { dtype, shape: tensor.getattr("shape")?.extract()? }))
}
