//! Which dtype each type parameter takes, and so which instance of a function runs.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Argument, Function, Parameter};
use crate::cast::can_cast;
use crate::error::{Error, ErrorKind};
use crate::value::DataType;

impl Function {
    /// The index of the instance for these arguments. `holds` says whether the caller's framework can
    /// hold an output of a dtype.
    pub(crate) fn choose_instance(
        &self,
        arguments: &[Argument],
        holds: &dyn Fn(DataType) -> bool,
    ) -> Result<usize, Error> {
        let (mut instance, mut step) = (0, self.instances.len());
        for &(name, count) in self.type_parameters {
            step /= count;
            let choices = Choices { name, count, step, instances: self.instances, arguments };
            instance += step * choices.choose(holds)?;
        }
        Ok(instance)
    }
}

/// The dtypes that one type parameter lists.
struct Choices<'c> {
    name: &'static str,
    count: usize,
    /// How far apart the instances of two neighbouring choices are.
    step: usize,
    instances: &'static [&'static [Parameter]],
    arguments: &'c [Argument],
}

impl Choices<'_> {
    fn choose(&self, holds: &dyn Fn(DataType) -> bool) -> Result<usize, Error> {
        let parameters = self.instances[0];
        let tensors = (0..parameters.len()).filter(|&k| self.decides(k));
        let given =
            tensors.clone().filter_map(|k| Some((k, self.arguments[k].tensor.as_ref()?.dtype())));

        let mut exact = given.clone().filter(|&(k, _)| !parameters[k].signature.casts);
        if let Some((first, dtype)) = exact.next() {
            let choice = self.listing(first, dtype).ok_or_else(|| self.unlisted(first, dtype))?;
            return match exact.find(|&(k, other)| self.dtype(choice, k) != Some(other)) {
                Some((k, other)) if self.listing(k, other).is_none() => {
                    Err(self.unlisted(k, other))
                }
                Some((k, other)) => Err(self.disagreement((k, other), (first, dtype))),
                None => Ok(choice),
            };
        }
        if given.clone().next().is_none() {
            let outputs = tensors.filter(|&k| parameters[k].is_output);
            let suits =
                |&choice: &usize| outputs.clone().all(|k| self.dtype(choice, k).is_none_or(holds));
            return Ok((0..self.count).find(suits).unwrap_or(0));
        }
        let takes =
            |choice, (k, dtype)| self.dtype(choice, k).is_some_and(|own| can_cast(dtype, own));
        let arrays = given.clone().filter(|&(k, _)| self.arguments[k].is_array);
        let mut candidates =
            arrays.filter_map(|(k, dtype)| self.listing(k, dtype)).chain(0..self.count);
        match candidates.find(|&choice| given.clone().all(|tensor| takes(choice, tensor))) {
            Some(choice) => Ok(choice),
            None => match given
                .clone()
                .find(|&tensor| (0..self.count).all(|choice| !takes(choice, tensor)))
            {
                Some((k, dtype)) => Err(self.unlisted(k, dtype)),
                // The checks of the first instance will say which tensor does not suit it.
                None => Ok(0),
            },
        }
    }

    /// The dtype that a choice gives to tensor `k`.
    fn dtype(&self, choice: usize, k: usize) -> Option<DataType> {
        self.instances[choice * self.step][k].signature.dtype
    }

    /// Whether the dtype of tensor `k` depends on the choice.
    fn decides(&self, k: usize) -> bool {
        (1..self.count).any(|choice| self.dtype(choice, k) != self.dtype(0, k))
    }

    /// The first choice that gives tensor `k` this dtype.
    fn listing(&self, k: usize, dtype: DataType) -> Option<usize> {
        (0..self.count).find(|&choice| self.dtype(choice, k) == Some(dtype))
    }

    #[cold]
    fn unlisted(&self, k: usize, got: DataType) -> Error {
        let dtypes = (0..self.count).filter_map(|choice| self.dtype(choice, k));
        let names: Vec<String> = dtypes.map(|dtype| dtype.to_string()).collect();
        let message = format_args!("expected {}, got {got}", names.join(" or ")).to_string();
        self.instances[0][k].blame(Error::new(ErrorKind::DataType, message))
    }

    #[cold]
    fn disagreement(
        &self,
        (k, got): (usize, DataType),
        (first, chosen): (usize, DataType),
    ) -> Error {
        let (name, [this, that]) = (self.name, [k, first].map(|k| self.instances[0][k].name));
        Error::new(
            ErrorKind::DataType,
            format_args!(
                "`{this}` has {name} = {got}, but `{that}` has {name} = {chosen}: give both one dtype"
            ),
        )
    }
}
