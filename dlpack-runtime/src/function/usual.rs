//! The quick way through a call in which every tensor is a plain slice on the host, of the right dtype.
//!
//! It has no refusals of its own. At the first thing that it cannot take, the host starts again with
//! [`Call::new`], before anything has been written.

use super::{Function, Parameter};
use crate::tensor::Descriptor;
use crate::value::{DataType, Device, Layout};

/// The memory of a row-major host tensor that is not empty. Its shape has been checked, and is left out.
#[derive(Clone, Copy)]
pub(crate) struct Dense {
    pub(crate) first: *mut u8,
    pub(crate) dtype: DataType,
    pub(crate) count: usize,
    /// Whether it is an output that was allocated zeroed.
    pub(crate) is_zeroed: bool,
}

// SAFETY: it is plain data. Whoever reads through the pointer needs a promise from elsewhere.
unsafe impl Send for Dense {}
// SAFETY: as for `Send`.
unsafe impl Sync for Dense {}

impl Dense {
    /// A read-only tensor of one axis, unless these are no real address range of whole scalars.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn descriptor(self) -> Option<Descriptor> {
        let layout = Layout::usual(1, |_, packed| (self.count as i64, packed))?;
        Descriptor::usual(self.first, Device::CPU, self.dtype, layout)
    }
}

impl Function {
    /// Whether any call can take the quick way. In a function's own entry this is a constant.
    #[inline]
    pub(crate) fn takes_only_slices(&self) -> bool {
        self.instances.first().is_some_and(|first| first.iter().all(|own| own.is_slice))
    }

    /// The first instance that has each tensor's own dtype, which is the one that the general way
    /// chooses too. `dtype(k)` is `None` for a tensor that was left out.
    ///
    /// It writes to the same tensors as the first instance, by which a host knows what to lend writable.
    #[inline]
    pub(crate) fn usual_instance(
        &self,
        dtype: impl Fn(usize) -> Option<DataType>,
    ) -> Option<usize> {
        let first = *self.instances.first().filter(|_| self.takes_only_slices())?;
        self.instances.iter().position(|parameters| {
            parameters.iter().enumerate().all(|(k, parameter)| {
                parameter.is_slice
                    && first.get(k).is_some_and(|first| first.is_written == parameter.is_written)
                    && dtype(k).is_none_or(|own| parameter.signature.dtype == Some(own))
            })
        })
    }
}

impl Parameter {
    /// Whether a slice can point there.
    #[inline]
    pub(crate) fn is_aligned(&self, tensor: Dense) -> bool {
        tensor.first.addr() & (self.signature.align.max(tensor.dtype.alignment()) - 1) == 0
    }
}

#[cfg(test)]
mod tests {
    use super::{DataType, Dense, Function, Parameter};
    use crate::convert::import::Importable;
    use crate::element::UncheckedBool;
    use crate::function::Arguments;
    use crate::signature::{Signature, Sizes};

    const fn function(instances: &'static [&'static [Parameter]]) -> Function {
        Function {
            name: "",
            type_parameters: &[],
            instances,
            doc: &[],
            help: "",
            passed: &[],
            scalars: &[],
            runner: Err(""),
        }
    }

    macro_rules! instance {
        ($type:ty) => {
            const {
                let signature = const { &Signature::around(<$type as Importable>::SIGNATURE) };
                [Parameter::new::<$type, _>("x", signature, false)]
            }
        };
    }

    #[test]
    fn an_instance_cannot_write_to_what_the_first_only_reads() {
        const AGREES: Function = function(&[&instance!(&[f32]), &instance!(&[f64])]);
        const DIFFERS: Function = function(&[&instance!(&[f32]), &instance!(&mut [f64])]);
        let chosen = [AGREES, DIFFERS].map(|own| own.usual_instance(|_| Some(DataType::F64)));
        assert_eq!(chosen, [Some(1), None]);
    }

    #[test]
    fn an_output_that_would_write_bools_as_bytes_is_refused() {
        let (mut mask, sizes, dtype) = ([1_u8; 2], Sizes::new(""), DataType::BOOL);
        let slices = [Some(Dense { first: mask.as_mut_ptr(), dtype, count: 2, is_zeroed: false })];
        let parameters = const { &instance!(&mut [UncheckedBool]) };
        // SAFETY: the slice is `mask`, which nothing else uses.
        let mut arguments = unsafe { Arguments::usual(0, parameters, &sizes, &slices) };
        assert!(arguments.check_output::<&mut [UncheckedBool]>(0).is_err());
    }
}
