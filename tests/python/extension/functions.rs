//! Small functions that each show one rule of `#[dlpack_function]`.

use std::sync::Barrier;

use dlpack_runtime::{Buffer, DeviceSlice, DeviceSliceMut, FromDlpack, dlpack_function};
use ndarray::{ArrayView2, ArrayViewMut2};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

/// The address that each parameter was given.
#[dlpack_function(python)]
fn seen_addresses(
    #[dlpack(shape = [..])] plain: &[f32],
    #[dlpack(shape = [..], copy)] copied: &[f32],
    #[dlpack(shape = [..], cast)] converted: &[f32],
    #[dlpack(shape = [_, _])] view: Option<ArrayView2<'_, f32>>,
) -> (usize, usize, usize, Option<usize>) {
    let [a, b, c] = [plain, copied, converted].map(|slice| slice.as_ptr().addr());
    (a, b, c, view.map(|view| view.as_ptr().addr()))
}

/// Writes the output's own address into it.
#[dlpack_function(python)]
fn own_address(
    #[dlpack(shape = [..])] _like: &[f32],
    #[dlpack(shape = [2], output)] out: &mut [u32],
) {
    let address = out.as_ptr().addr() as u64;
    out.copy_from_slice(&[address as u32, (address >> 32) as u32]);
}

#[dlpack_function(python)]
fn seen_sizes<'a>(
    #[dlpack(shape = [..batch, rows + 1, (rows + 1) / 2])] x: &'a [u8],
    #[dlpack(shape = [extra, rows - 1])] y: Option<&'a [u8]>,
    batch: &[usize],
    rows: u8,
    extra: Option<usize>,
) -> (String, u8, Option<usize>) {
    let _ = (x, y);
    (format!("{batch:?}"), rows, extra)
}

#[dlpack_function(python, name = "add_any", T = [i16, f32, f64])]
fn add<T: Copy + std::ops::Add<Output = T>>(
    #[dlpack(shape = [n], cast)] a: &[T],
    #[dlpack(shape = [n], cast)] b: &[T],
    #[dlpack(shape = [n], output)] out: &mut [T],
) {
    out.iter_mut().zip(a.iter().zip(b)).for_each(|(out, (&a, &b))| *out = a + b);
}

/// Writes nothing, so that its outputs show what they started as.
#[dlpack_function(python)]
fn untouched(
    n: usize,
    #[dlpack(shape = [n, 2], output)] numbers: ArrayViewMut2<'_, f32>,
    #[dlpack(shape = [n], output)] flags: &mut [bool],
    #[dlpack(shape = [n - 1], output)] rest: &mut [i64],
) {
    let _ = (n, numbers, flags, rest);
}

/// Likewise on plain slices.
#[dlpack_function(python)]
fn left_as_it_is(
    #[dlpack(shape = [n])] _like: &[f32],
    #[dlpack(shape = [n], output)] _out: &mut [f32],
) {
}

#[derive(FromDlpack)]
#[dlpack(shape = [rows, columns], order = "F", check = Self::is_tall)]
struct Columns<'a> {
    #[dlpack(data)]
    values: &'a [i32],
    rows: usize,
    columns: usize,
}

impl Columns<'_> {
    fn is_tall(&self) -> Result<(), &'static str> {
        if self.rows >= self.columns { Ok(()) } else { Err("it is wider than it is tall") }
    }
}

#[derive(FromDlpack)]
#[dlpack(shape = [_, _], order = "F")]
struct ColumnsMut<'a>(#[dlpack(data)] &'a mut [i32]);

/// Its lists use the names of its types' fields for other axes.
#[dlpack_function(python)]
fn by_columns(
    #[dlpack(shape = [columns, rows], cast)] x: Columns<'_>,
    #[dlpack(shape = [columns, rows], output)] out: ColumnsMut<'_>,
) {
    out.0.copy_from_slice(x.values);
}

#[derive(FromDlpack)]
#[dlpack(shape = [rows, _], order = "F", check = Self::is_tall)]
struct Mask<'a> {
    #[dlpack(data)]
    flags: &'a mut [bool],
    rows: u8,
}

impl Mask<'_> {
    fn is_tall(&self) -> Result<(), &'static str> {
        let rows = usize::from(self.rows);
        if rows * rows >= self.flags.len() { Ok(()) } else { Err("it is wider than it is tall") }
    }
}

/// The type of its second output demands more than the list does.
#[dlpack_function(python)]
fn masked(
    size: [usize; 2],
    #[dlpack(shape = [2], output)] first: &mut [f32],
    #[dlpack(shape = [..size], output)] mask: Mask<'_>,
) {
    let _ = (size, first, mask);
}

#[derive(FromDlpack)]
#[dlpack(shape = [_], check = Self::is_positive)]
struct Positive<'a>(#[dlpack(data)] &'a mut [f32]);

impl Positive<'_> {
    fn is_positive(&self) -> Result<(), &'static str> {
        if self.0.iter().all(|&x| x > 0.0) { Ok(()) } else { Err("it is not positive") }
    }
}

/// Its output's `check` may pass before the zeroing, and cannot after it.
#[dlpack_function(python)]
fn positive(#[dlpack(shape = [2], output)] out: Positive<'_>) {
    out.0.fill(1.0);
}

#[dlpack_function(python)]
fn ends_badly(#[dlpack(shape = [_])] x: &mut [f32], how: &str) -> PyResult<()> {
    x.fill(1.0);
    match how {
        "exception" => Err(PyKeyError::new_err("its own")),
        _ => panic!("it panicked"),
    }
}

/// Returns only once a second thread has called it too.
#[dlpack_function(python)]
fn meet(#[dlpack(shape = [_])] _x: &[f32]) {
    static BOTH: Barrier = Barrier::new(2);
    BOTH.wait();
}

#[dlpack_function(python, T = [f32, i32])]
#[expect(clippy::type_complexity, reason = "the macro takes apart what is spelt out")]
fn many_results<T: Copy>(
    others: Buffer<f32>,
    #[dlpack(shape = [_])] x: Option<&[T]>,
    #[dlpack(default = vec!["a".into()])] words: Vec<String>,
    r#in: i8,
) -> PyResult<(Option<Vec<T>>, (Buffer<f32>, i8), Vec<String>)> {
    Ok((x.map(<[T]>::to_vec), (others, r#in), words))
}

/// Works on any device, so the host is one.
#[dlpack_function(python)]
fn anywhere(
    #[dlpack(shape = [n])] x: DeviceSlice<'_, f32>,
    #[dlpack(shape = [n], output)] out: DeviceSliceMut<'_, f32>,
) {
    assert_eq!((x.device(), x.len()), (out.device(), out.len()));
}

#[pymodule]
pub mod declared {
    use dlpack_runtime::dlpack_function;

    #[pymodule_export]
    use super::add;

    #[dlpack_function(python)]
    #[pyfunction]
    fn total(#[dlpack(shape = [..], cast)] x: &[f64]) -> f64 {
        x.iter().sum()
    }
}

crate::register!(
    seen_addresses,
    own_address,
    seen_sizes,
    add,
    untouched,
    left_as_it_is,
    by_columns,
    masked,
    positive,
    ends_badly,
    meet,
    many_results,
    anywhere
);
