//! Functions that another crate exports. Each shows its caller what it was given.

#![forbid(unsafe_code)]
#![warn(missing_docs, unreachable_pub, unused_qualifications, clippy::pedantic)]

use dlpack_runtime::{DeviceSlice, dlpack_function};

/// Adds `step` and any `bias`.
///
/// A comment that holds */ or /* or ??/
#[dlpack_function(c, tvm, T = [f32, i32])]
pub fn add<T: Copy + std::ops::Add<Output = T> + From<u8>>(
    #[dlpack(shape = [n], copy)] x: &[T],
    #[dlpack(shape = [n], output)] out: &mut [T],
    #[dlpack(shape = [n])] bias: Option<&[T]>,
    #[dlpack(default = 10)] step: u8,
    n: usize,
) {
    for k in 0..n {
        out[k] = x[k] + step.into() + bias.map_or(0.into(), |bias| bias[k]);
    }
}

type Real = f32;

/// Its parameters have names that C or C++ reserves.
///
/// # Errors
///
/// Always, with its values as the text.
#[dlpack_function(c, tvm)]
pub fn echo(
    int: i8,
    float: Real,
    new: bool,
    r#struct: &str,
    size: [usize; 2],
    #[dlpack(shape = [..size], output)] out: &mut [u8],
) -> Result<(), String> {
    Err(format!("{int} {float} {new} {struct} {size:?} {out:?}"))
}

/// Writes the stream and the address of each tensor.
#[dlpack_function(c, tvm)]
#[allow(clippy::needless_pass_by_value, clippy::missing_panics_doc)]
pub fn places(
    #[dlpack(shape = [_])] x: DeviceSlice<'_, f32>,
    #[dlpack(shape = [_], device = "cuda")] y: Option<DeviceSlice<'_, f32>>,
    #[dlpack(shape = [3], output)] stream: &mut [usize],
) {
    assert!(y.is_none_or(|y| y.stream() == x.stream()));
    let own = stream.as_ptr().addr();
    stream.copy_from_slice(&[x.stream().as_raw().addr(), x.as_ptr().addr(), own]);
}

/// A second function of one name.
pub mod other {
    /// Counts one more.
    #[dlpack_runtime::dlpack_function(c, tvm, name = "increment")]
    pub fn add(#[dlpack(shape = [])] count: &mut [i32]) {
        count[0] += 1;
    }
}
