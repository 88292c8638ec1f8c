//! Wrong impls of the hidden traits, and wrong calls of the hidden functions, all in safe code. They
//! may give wrong values, an error or a panic, but never undefined behaviour.
//!
//! Each test reads all the memory that it gets, so that a sanitizer sees a stray pointer too.

mod exports;
mod imports;
mod protocol;

use std::panic::{AssertUnwindSafe, catch_unwind};

use dlpack_runtime::__private::{Access, Axis, Signature};
use dlpack_runtime::{Buffer, ffi};
use fastrand::Rng;

fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Mostly small, and sometimes extreme.
fn number(rng: &mut Rng) -> i64 {
    match rng.u8(..8) {
        0 => one_of(rng, &[i64::MIN, i64::MAX, 1 << 32, 1 << 61, -(1 << 61), -1, -4, 0]),
        _ => one_of(rng, &[1, 2, 2, 3, 4, 6]),
    }
}

/// A signature whose calls come in any order, with lists that no derive would write.
fn any_signature(rng: &mut Rng) -> Signature {
    const DATA: [&Signature; 6] = [
        &Signature::UNKNOWN,
        &Signature::flat::<u8>(Access::Writable),
        &Signature::flat::<f32>(Access::Either),
        &Signature::flat::<[[u8; 2]; 3]>(Access::ReadOnly),
        &Signature::one_of(&[("Nothing", &Signature::UNKNOWN)]),
        <Buffer<u8> as dlpack_runtime::__private::Importable>::SIGNATURE,
    ];
    const LISTS: [&[Axis]; 9] = [
        &[],
        &[Axis::Any],
        &[Axis::Any, Axis::Any],
        &[Axis::Name("a", 0), Axis::Name("b", 1)],
        &[Axis::Name("a", usize::MAX), Axis::Name("a", 0)],
        &[Axis::Fixed(-1), Axis::Fixed(i64::MAX)],
        &[Axis::Rest("a"), Axis::Fixed(2), Axis::Rest("")],
        &[Axis::Element, Axis::Any, Axis::Element],
        &[Axis::Rest(""), Axis::Element],
    ];
    let data = one_of(rng, &DATA);
    let mut signature = if rng.bool() { Signature::around(data) } else { *data };
    for _ in 0..rng.u8(..4) {
        let len = rng.bool().then(|| one_of(rng, &[0, 1, 2, 3, 65]));
        signature = match rng.u8(..14) {
            0 | 1 => signature.shape_list(one_of(rng, &LISTS)),
            2 => signature.strides_list(one_of(rng, &LISTS)),
            3 => signature.shape_field(len),
            4 => signature.rest_field(len),
            5 => signature.strides_field(len),
            6 => signature.offset_field(rng.bool()),
            7 => signature.in_bytes(rng.bool(), rng.bool()),
            8 => signature.dtype_field(),
            9 => signature.column_major(),
            10 => signature.on(one_of(rng, &[ffi::kDLCPU, ffi::kDLCUDA])),
            11 => signature.read_only(),
            12 => signature.copy(),
            _ => signature.converted(),
        };
    }
    signature
}

/// The result of a call that is allowed to panic. Assertions must stay outside it.
fn unless_it_panics<T>(call: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(call)).ok().flatten()
}
