//! The library under test, and its declarations as C has them.
//!
//! The first three functions do one thing with other types: they add `x` to `total`, and add `x`, `y`
//! and `step` to `out`. Sums wrap around, and `bool`s do so at 2.

use std::ffi::c_char;

use dlpack_runtime::ffi::DLTensor;
use dlpack_runtime::{c_library, dlpack_function};
use ndarray::{ArrayViewD, ArrayViewMutD};

#[dlpack_function(c)]
fn slices(
    #[dlpack(shape = [..axes], copy)] x: &[i16],
    #[dlpack(shape = [..axes], cast)] y: Option<&[i16]>,
    #[dlpack(shape = [..axes])] total: &mut [i16],
    #[dlpack(shape = [..axes], output)] out: &mut [i16],
    step: i8,
) {
    for (k, &x) in x.iter().enumerate() {
        total[k] = total[k].wrapping_add(x);
        out[k] =
            [x, y.map_or(0, |y| y[k]), step.into()].into_iter().fold(out[k], i16::wrapping_add);
    }
}

#[dlpack_function(c)]
fn flags(
    #[dlpack(shape = [..axes], copy)] x: &[bool],
    #[dlpack(shape = [..axes])] y: Option<&[bool]>,
    #[dlpack(shape = [..axes])] total: &mut [bool],
    #[dlpack(shape = [..axes], output)] out: &mut [bool],
    step: i8,
) {
    for (k, &x) in x.iter().enumerate() {
        total[k] ^= x;
        out[k] ^= x ^ y.is_some_and(|y| y[k]) ^ (step & 1 == 1);
    }
}

#[dlpack_function(c)]
fn views(
    #[dlpack(shape = [..axes])] x: ArrayViewD<'_, i16>,
    #[dlpack(shape = [..axes])] y: Option<ArrayViewD<'_, i16>>,
    #[dlpack(shape = [..axes])] mut total: ArrayViewMutD<'_, i16>,
    #[dlpack(shape = [..axes], output)] mut out: ArrayViewMutD<'_, i16>,
    step: i8,
) {
    let add = |sum: &mut i16, term: &i16| *sum = sum.wrapping_add(*term);
    total.iter_mut().zip(&x).for_each(|(total, x)| add(total, x));
    for terms in [Some(x.view()), y.as_ref().map(|y| y.view())].iter().flatten() {
        out.iter_mut().zip(terms).for_each(|(out, term)| add(out, term));
    }
    out.iter_mut().for_each(|out| add(out, &step.into()));
}

/// Repeats `text` all over `out`.
#[dlpack_function(c)]
fn repeat(size: [usize; 2], text: &str, #[dlpack(shape = [..size], output)] out: &mut [u8]) {
    out.iter_mut().zip(text.bytes().cycle()).for_each(|(out, byte)| *out = byte);
}

c_library!(prefix = fuzz, slices, flags, views, repeat);

pub type Tensor = *const DLTensor;
pub type Sum = unsafe extern "C" fn(Tensor, Tensor, Tensor, Tensor, i64) -> i32;

unsafe extern "C" {
    pub fn fuzz_slices(x: Tensor, y: Tensor, total: Tensor, out: Tensor, step: i64) -> i32;
    pub fn fuzz_flags(x: Tensor, y: Tensor, total: Tensor, out: Tensor, step: i64) -> i32;
    pub fn fuzz_views(x: Tensor, y: Tensor, total: Tensor, out: Tensor, step: i64) -> i32;
    pub fn fuzz_repeat(size: *const i64, text: *const c_char, out: Tensor) -> i32;
    pub safe fn fuzz_last_error() -> *const c_char;
}
