//! What the runtime's targets share: ways to draw from the fuzzer's bytes, and a model of headers.

#![cfg(feature = "runtime")]

pub mod header;
pub mod model;

use std::fmt::Debug;
use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// Prints what an input means, if `SHOW_CASE` is set.
pub fn show(case: &impl Debug) {
    static SHOW: LazyLock<bool> = LazyLock::new(|| std::env::var_os("SHOW_CASE").is_some());
    if *SHOW {
        eprintln!("{case:?}");
    }
}

/// False once the input is spent.
pub fn rarely(input: &mut Unstructured<'_>) -> Result<bool> {
    Ok(input.arbitrary::<u8>()? >= 232)
}

pub fn unusual<'a, T>(
    input: &mut Unstructured<'a>,
    draw: impl FnOnce(&mut Unstructured<'a>) -> Result<T>,
) -> Result<Option<T>> {
    rarely(input)?.then(|| draw(input)).transpose()
}

/// A small number, one near a power of two, or any.
pub fn number(input: &mut Unstructured<'_>) -> Result<i64> {
    Ok(match input.arbitrary::<u8>()? {
        byte @ 0..160 => i64::from(byte % 4) + 1,
        160..168 => 0,
        168..208 => input.int_in_range(0..=70)?,
        208..224 => input.arbitrary::<i8>()?.into(),
        224..248 => {
            let power = 1_i64 << input.int_in_range(0..=63)?;
            power.wrapping_mul(*input.choose(&[1, -1])?).wrapping_add(input.int_in_range(-2..=2)?)
        }
        _ => input.arbitrary()?,
    })
}

pub fn numbers(input: &mut Unstructured<'_>, count: usize) -> Result<Vec<i64>> {
    (0..count).map(|_| number(input)).collect()
}

/// Varied bytes. Those of an even seed are valid booleans.
pub fn noise(len: usize, seed: u8) -> Vec<u8> {
    let mask = if seed & 1 == 0 { 1 } else { 255 };
    let byte = |i: usize| ((i as u32 + u32::from(seed)).wrapping_mul(0x9E37_79B9) >> 24) as u8;
    (0..len).map(|i| byte(i) & mask).collect()
}
