//! The names of a function's lists, where a size may be a symbol: one of `jax.export`, or a `SymInt`.
//!
//! It follows [`Sizes`], with Python's arithmetic. What only the numbers show is checked when the program
//! runs.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use pyo3::prelude::*;

use super::outline::{Outline, number};
use crate::cast::can_cast;
use crate::error::{Error, ErrorKind};
use crate::function::{Function, Parameter};
use crate::signature::{Axis, Listed, Operator, Sizes};

type Size<'py> = Bound<'py, PyAny>;

/// Whether two sizes are equal, or may be taken to be.
pub(super) type Agree<'a, 'py> = &'a dyn Fn(&Size<'py>, &Size<'py>) -> PyResult<bool>;

/// The value of each name so far.
pub(super) struct Symbols<'a, 'py> {
    py: Python<'py>,
    function: &'a Function,
    /// The sizes that the caller passed as numbers.
    passed: &'a Sizes<'static>,
    agree: Agree<'a, 'py>,
    /// Each name with its one size, or each `..name` with its several, and the tensor that gave them.
    bound: Vec<(&'static str, Vec<Size<'py>>, &'static str)>,
    /// The formulas that bind no name, with the size and the tensor.
    waiting: Vec<(Axis, Size<'py>, &'static str)>,
}

impl<'a, 'py> Symbols<'a, 'py> {
    pub(super) fn new(
        py: Python<'py>,
        function: &'a Function,
        passed: &'a Sizes<'static>,
        agree: Agree<'a, 'py>,
    ) -> Self {
        Self { py, function, passed, agree, bound: Vec::new(), waiting: Vec::new() }
    }

    /// Binds a name or a `..name` that the caller passed as symbols.
    pub(super) fn pass(&mut self, name: &'static str, sizes: &[Size<'py>]) {
        self.bound.push((name, sizes.into(), name));
    }

    /// Checks a tensor against its parameter, and binds the names of the list.
    pub(super) fn bind(&mut self, parameter: &Parameter, tensor: &Outline<'py>) -> PyResult<()> {
        let (who, entries) = (parameter.name, self.check(parameter, tensor)?);
        for (axis, sizes) in entries {
            match (axis, sizes) {
                (Axis::Name(..), _) => self.put(who, axis, sizes)?,
                (Axis::Rest(name), _) if !name.is_empty() => self.put(who, axis, sizes)?,
                (Axis::Formula(..), [size]) => self.bind_formula(who, axis, size)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks the formulas. One whose names only absent tensors bind is not checked.
    pub(super) fn finish(&self) -> PyResult<()> {
        for (formula, size, who) in &self.waiting {
            match self.value(formula)? {
                Some(value) if !(self.agree)(size, &value)? => {
                    return Err(self.conflict(who, formula, size, format!("it is {value}")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The whole shape that the list of an output gives, or `None` if some size is not known.
    pub(super) fn shape_of(&self, output: &Parameter) -> PyResult<Option<Vec<Size<'py>>>> {
        let mut shape = Vec::new();
        for &axis in output.signature.axes().iter() {
            let sizes = match axis {
                Axis::Rest(_) => self.get(axis).map(|(sizes, _)| sizes),
                _ => self.value(&axis)?.map(|size| [size].into()),
            };
            let Some(sizes) = sizes else { return Ok(None) };
            shape.extend(sizes);
        }
        Ok(Some(shape))
    }

    /// Checks the dtype, the rank and the constants. It gives each entry of the list with its sizes.
    fn check<'t>(
        &self,
        parameter: &Parameter,
        Outline { dtype, shape }: &'t Outline<'py>,
    ) -> PyResult<Vec<(Axis, &'t [Size<'py>])>> {
        let (signature, axes) = (parameter.signature, parameter.signature.axes());
        let own = signature.dtype.map_or_else(|| "the shape ".into(), |own| own.to_string());
        let mismatch = |kind| {
            let (expected, got) = (Listed(&axes), listed(shape));
            Error::new(kind, format_args!("expected {own}{expected}, got {dtype}{got}"))
        };
        let refusal = |error| PyErr::from(self.function.refusal(parameter.blame(error)));

        let rests = axes.iter().filter(|axis| matches!(axis, Axis::Rest(_))).count();
        let spare = shape.len().checked_sub(axes.len() - rests).filter(|&n| n == 0 || rests != 0);
        let spare = spare.ok_or_else(|| refusal(mismatch(ErrorKind::Rank)))?;
        let (mut entries, mut later) = (Vec::new(), &shape[..]);
        for &axis in axes.iter() {
            let sizes;
            (sizes, later) = later.split_at(if matches!(axis, Axis::Rest(_)) { spare } else { 1 });
            match (axis, sizes) {
                (Axis::Fixed(fixed), [size]) if !(self.agree)(size, &number(self.py, fixed))? => {
                    return Err(refusal(mismatch(ErrorKind::Shape)));
                }
                _ => entries.push((axis, sizes)),
            }
        }
        match signature.dtype {
            Some(to) if to != *dtype && !(signature.casts && can_cast(*dtype, to)) => {
                Err(refusal(mismatch(ErrorKind::DataType).with_dtype_remedy(to)))
            }
            _ => Ok(entries),
        }
    }

    /// The sizes of a name or a `..name`, and who gave them.
    fn get(&self, axis: Axis) -> Option<(Vec<Size<'py>>, &'static str)> {
        let (name, passed) = match axis {
            Axis::Name(name, slot) => (name, self.passed.get(slot).map(|size| Vec::from([size]))),
            Axis::Rest(name) => (name, self.passed.rest(name).map(Vec::from)),
            _ => return None,
        };
        match self.bound.iter().find(|(known, ..)| *known == name) {
            Some((_, sizes, by)) => Some((sizes.clone(), by)),
            None => Some((passed?.iter().map(|&size| number(self.py, size)).collect(), name)),
        }
    }

    /// Gives a name or a `..name` its first sizes, or compares them with those.
    fn put(&mut self, who: &'static str, axis: Axis, sizes: &[Size<'py>]) -> PyResult<()> {
        let (Axis::Name(name, _) | Axis::Rest(name)) = axis else { return Ok(()) };
        let Some((known, by)) = self.get(axis) else {
            self.bound.push((name, sizes.into(), who));
            return Ok(());
        };
        let mut agrees = known.len() == sizes.len();
        for (size, known) in sizes.iter().zip(&known) {
            agrees = agrees && (self.agree)(size, known)?;
        }
        let show = |sizes: &[Size<'py>]| match (axis, sizes) {
            (Axis::Name(..), [size]) => size.to_string(),
            _ => listed(sizes),
        };
        let origin = match (agrees, by == name) {
            (true, _) => return Ok(()),
            (_, true) => format!("`{by}` is {}", show(&known)),
            (_, false) => format!("`{by}` has {name} = {}", show(&known)),
        };
        Err(self.conflict(who, name, show(sizes), origin))
    }

    /// `name + constant` and `constant * name` bind a name that has no size yet.
    fn bind_formula(&mut self, who: &'static str, formula: Axis, size: &Size<'py>) -> PyResult<()> {
        if let Axis::Formula(operator, &name @ Axis::Name(..), &Axis::Fixed(constant))
        | Axis::Formula(operator, &Axis::Fixed(constant), &name @ Axis::Name(..)) = formula
        {
            match (operator, self.get(name)) {
                (Operator::Add, None) => self.put(who, name, &[size.sub(constant)?])?,
                (Operator::Multiply, None) if constant != 0 => {
                    self.put(who, name, &[size.floor_div(constant)?])?;
                }
                _ => {}
            }
        }
        self.waiting.push((formula, size.clone(), who));
        Ok(())
    }

    fn value(&self, axis: &Axis) -> PyResult<Option<Size<'py>>> {
        match *axis {
            Axis::Fixed(size) => Ok(Some(number(self.py, size))),
            Axis::Name(..) => Ok(self.get(*axis).and_then(|(mut sizes, _)| sizes.pop())),
            Axis::Formula(operator, left, right) => {
                let operands = self.value(left)?.zip(self.value(right)?);
                let apply = |(left, right): (Size<'py>, _)| match operator {
                    Operator::Add => left.add(right),
                    Operator::Subtract => left.sub(right),
                    Operator::Multiply => left.mul(right),
                    Operator::Divide => left.floor_div(right),
                };
                operands.map(apply).transpose()
            }
            Axis::Any | Axis::Rest(_) | Axis::Element => Ok(None),
        }
    }

    #[cold]
    fn conflict(&self, who: &str, entry: impl Display, got: impl Display, but: String) -> PyErr {
        let message = format!("`{who}` has {entry} = {got}, but {but}");
        self.function.refusal(Error::new(ErrorKind::Shape, message)).into()
    }
}

fn listed(sizes: &[Size<'_>]) -> String {
    format!("[{}]", Vec::from_iter(sizes.iter().map(ToString::to_string)).join(", "))
}
