//! The [quick way](crate::function::Dense) from Python, for a call whose tensors are all exact,
//! contiguous NumPy arrays. NumPy allocates the outputs, and nothing else is allocated.

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use super::Object;
use crate::function::{Arguments, Dense, Function, Parameter};
use crate::python::claims::{Claim, Registry, Span};
use crate::python::errors::tolerate;
use crate::python::numpy::{Api, Array};
use crate::python::{format, lifecycle};
use crate::signature::Sizes;

/// The most bytes in a new output. The general way takes a larger one from pages that are zero already.
const LARGEST_OUTPUT: i64 = 1 << 20;

/// Room on the entry's stack for a call with `N` tensors.
pub struct Room<'py, const N: usize> {
    tensors: [Option<Dense>; N],
    held: [Held<'py>; N],
    sizes: Sizes<'static>,
}

/// What covers one tensor. A new output needs no claim, as nothing else can reach it.
#[derive(Default)]
struct Held<'py> {
    // The claim goes first: once the memory is freed, another array may get its address.
    claim: Option<Claim>,
    array: Option<Bound<'py, PyAny>>,
}

impl<const N: usize> Default for Room<'_, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        let held = core::array::from_fn(|_| Held::default());
        Self { tensors: [None; N], held, sizes: Sizes::new("") }
    }
}

/// A call whose tensors have passed the checks, and are claimed until it drops.
pub(super) struct UsualCall<'a, 'py> {
    instance: usize,
    parameters: &'static [Parameter],
    tensors: &'a mut [Option<Dense>],
    held: &'a mut [Held<'py>],
    sizes: &'a mut Sizes<'static>,
}

impl<'a, 'py> UsualCall<'a, 'py> {
    /// Gives `None` for any other call, and for one that must be refused. `passed` has the sizes that
    /// came as numbers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new<const N: usize>(
        py: Python<'py>,
        function: &'static Function,
        objects: &[Object<'_, 'py>; N],
        passed: &Sizes<'static>,
        room: &'a mut Room<'py, N>,
    ) -> PyResult<Option<Self>> {
        // Freeing an earlier call's array could run Python code, and so free a shape that has been read.
        if room.held.iter().any(|held| held.array.is_some()) {
            return Ok(None);
        }
        let Some(api) = Api::loaded(py) else { return Ok(None) };
        // These two may run Python code, so they come before any array is read.
        lifecycle::catch_up(py)?;
        let registry = Registry::get(py)?;
        let mut arrays = [None; N];
        for (array, object) in arrays.iter_mut().zip(objects) {
            let Some(object) = object else { continue };
            let Some(found) = api.exact_array(object) else { return Ok(None) };
            *array = Some(found);
        }
        let dtype = |k: usize| arrays.get(k).copied().flatten().map(Array::dtype);
        let Some(instance) = function.usual_instance(dtype) else { return Ok(None) };
        let Room { tensors, held, sizes } = room;
        if !passed.is_empty() {
            sizes.clone_from(passed);
        }
        let mut this =
            Self { instance, parameters: function.instances[instance], tensors, held, sizes };
        if this.claim(registry, objects, &arrays).is_none() {
            return Ok(None);
        }
        Ok(this.allocate(py, api)?.then_some(this))
    }

    /// Checks and claims what was passed. It must run no Python code, as `arrays` point to NumPy's shapes.
    #[inline]
    fn claim(
        &mut self,
        registry: &'static Registry,
        objects: &[Object<'_, 'py>],
        arrays: &[Option<Array<'_>>],
    ) -> Option<()> {
        if self.parameters.len() != arrays.len() {
            return None;
        }
        for (k, parameter) in self.parameters.iter().enumerate() {
            self.tensors[k] = None;
            let Some(array) = arrays[k] else { continue };
            let (first, shape, count) = array.row_major()?;
            let tensor = Dense { first, dtype: array.dtype(), count, is_zeroed: false };
            if parameter.is_written && !array.is_writable() {
                return None;
            }
            self.held[k].array = objects[k].cloned();
            self.held[k].claim = Some(claim(registry, parameter, tensor, shape, self.sizes)?);
            self.tensors[k] = Some(tensor);
        }
        self.sizes.finish().ok()
    }

    /// Has NumPy allocate each output that was left out, zeroes it, and says whether it could.
    #[inline]
    fn allocate(&mut self, py: Python<'py>, api: &Api) -> PyResult<bool> {
        for (k, parameter) in self.parameters.iter().enumerate() {
            if !parameter.is_output || self.tensors[k].is_some() {
                continue;
            }
            let shape = self.sizes.shape_of(parameter.name, parameter.signature);
            let (Ok(Some(shape)), Some(dtype)) = (&shape, parameter.signature.dtype) else {
                return Ok(false);
            };
            let width = dtype.bits() / 8;
            let bytes =
                shape.iter().fold(i64::from(width), |bytes, &size| bytes.saturating_mul(size));
            let Some(letter) = format::letter_of(dtype).filter(|_| bytes <= LARGEST_OUTPUT) else {
                return Ok(false);
            };
            // The general way words the refusal of a shape.
            let array = tolerate::<PyException, _>(py, api.empty(py, letter, shape))?;
            let tensor = array.as_ref().and_then(|array| {
                let array = api.exact_array(array)?;
                let (first, _, count) = array.row_major()?;
                // SAFETY: the array is new, so nothing else can reach it. It has `count` elements of this
                // width, with no gaps.
                unsafe { first.write_bytes(0, count * usize::from(width)) };
                Some(Dense { first, dtype, count, is_zeroed: true })
            });
            self.tensors[k] = tensor.filter(|&tensor| parameter.is_aligned(tensor));
            self.held[k].array = array;
            if self.tensors[k].is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The tensors, to be taken by generated code.
    #[inline]
    pub(super) fn arguments(&mut self) -> Arguments<'_> {
        // SAFETY: `held` keeps each array and so its memory alive, with a claim that is exclusive if
        // the parameter is written, in which case the array is writable. A new output is this call's
        // alone until `take_array`, which takes it out of `tensors`. `&mut self` keeps all that in place,
        // and lends it once.
        unsafe { Arguments::usual(self.instance, self.parameters, self.sizes, self.tensors) }
    }

    #[inline]
    pub(super) fn parameters(&self) -> &'static [Parameter] {
        self.parameters
    }

    /// The array of parameter `k`. A new output has no claim, so it is never lent again.
    #[inline]
    pub(super) fn take_array(&mut self, k: usize) -> Option<Bound<'py, PyAny>> {
        self.tensors[k] = None;
        self.held[k].array.clone()
    }
}

impl Drop for UsualCall<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        self.held.iter_mut().for_each(|held| held.claim = None);
    }
}

/// Checks a tensor that has its parameter's dtype, binds the names of its list, and claims it: exclusively,
/// if it is written. So it fails for a written tensor that overlaps another of the call.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn claim(
    registry: &'static Registry,
    parameter: &Parameter,
    tensor: Dense,
    shape: &[i64],
    sizes: &mut Sizes<'_>,
) -> Option<Claim> {
    let span = Span::of(&tensor.descriptor().filter(|_| parameter.is_aligned(tensor))?);
    sizes.bind(parameter.name, parameter.signature, shape).ok()?;
    Claim::shared(registry, span).filter(|claim| !parameter.is_written || claim.upgrade().is_ok())
}
