//! The [quick way](crate::function::Dense) through a call from XLA, which allocates nothing.

use super::frame::Buffer;
use crate::function::{Arguments, CallError, Dense, Function, Scalar};
use crate::python::claims::{Claim, Registry};
use crate::python::function::usual::claim;

/// A function with more tensors takes the general way.
pub(super) const MOST: usize = 8;

/// Runs the function, with one buffer or none for each of its tensors. Gives `None` before it has written
/// anything, for a call that is not of plain slices or must be refused.
///
/// # Safety
///
/// Until this returns, each buffer is dense memory that is *alive*, nothing outside the call writes to
/// it, and nothing outside the call reads that of a written parameter, which may be written.
pub(super) unsafe fn call(
    function: &Function,
    buffers: &[Option<Buffer<'_>>],
    scalars: &[Scalar<'_>],
) -> Option<Result<(), CallError>> {
    let (runner, registry) = (function.runner.as_ref().ok()?, Registry::found()?);
    let instance = function.usual_instance(|k| buffers.get(k).copied()??.dtype)?;
    let (parameters, mut sizes) = (function.instances[instance], (runner.sizes)(scalars).ok()?);
    let (mut tensors, mut claims) = ([None; MOST], [const { None::<Claim> }; MOST]);
    let tensors = tensors.get_mut(..parameters.len())?;
    for (k, parameter) in parameters.iter().enumerate() {
        let Some(Buffer { data, dtype, shape }) = *buffers.get(k)? else { continue };
        let count = shape
            .iter()
            .try_fold(1_usize, |count, &size| count.checked_mul(size.try_into().ok()?))?;
        let tensor = Dense { first: data.cast(), dtype: dtype?, count, is_zeroed: false };
        claims[k] = Some(claim(registry, parameter, tensor, shape, &mut sizes)?);
        tensors[k] = Some(tensor);
    }
    sizes.finish().ok()?;
    // SAFETY: the caller vouches for all but Rust code and the call's own overlaps. The claims, which
    // are exclusive for what is written, keep those out until the function has returned.
    let arguments = unsafe { Arguments::usual(instance, parameters, &sizes, tensors) };
    Some((runner.body)(scalars, arguments))
}
