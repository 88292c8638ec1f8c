//! The layout that a type's metadata gives to flat storage.

use alloc::vec::Vec;

use super::Metadata;
use crate::error::{Error, ErrorKind, Remedy, error, out_of_line};
use crate::ffi;
use crate::signature::{Axis, Listed, Signature};
use crate::tensor::{Loan, Region};
use crate::value::{Axes, DataType, Layout, Order, too_large};

impl<'m> Metadata<'m> {
    /// Lays the described tensor over flat storage.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lay_out<'a>(&self, region: Region<'a>) -> Result<Loan<'a>, Error> {
        let (signature, item, stored) = (self.signature, *region.item(), *region.place());
        let dtype = self.dtype.unwrap_or(item.dtype);
        dtype.validate()?;
        let (trailing, scalars) = (item.axes.sizes(), item.axes.scalars() as i64);
        let outer = self.outer_rank(trailing.len());
        let strides = self.strides_len();
        if let Some(given) = strides.filter(|&given| given != outer) {
            return Err(error!(Rank, "expected one stride for each of {outer} axes, got {given}"));
        }

        // From here on, strides count scalars of `dtype`, and the offset counts bytes.
        let offset = match (self.overrides.and_then(|new| new.offset), self.offset) {
            (None, Some(offset)) if signature.offset_in_bytes => Some(offset),
            (Some(offset), _) | (None, Some(offset)) => Some(to_bytes(offset, dtype, scalars)?),
            (None, None) => None,
        };
        let mut axes = Axes::new(outer + trailing.len())?;
        let (shape, steps) = axes.parts_mut();
        let mut inferred = None;
        for (k, slot) in shape.iter_mut().enumerate() {
            *slot = match (k.checked_sub(outer), self.size(k)) {
                (Some(k), _) => trailing[k] as i64,
                (None, Some(size)) => size,
                (None, None) if inferred.replace(k).is_none() => 1,
                (None, None) => {
                    return Err(error!(Shape, "expected at most one `_` to infer from the length"));
                }
            };
        }
        self.fill_strides(shape, steps, outer, dtype, scalars)?;
        if let Some(k) = inferred {
            let offset = offset.unwrap_or(0);
            let room = count_in((stored.bytes as i64).saturating_sub(offset), dtype);
            shape[k] = if strides.is_some() {
                let this = *self;
                let fill = move |shape: &[i64], steps: &mut [i64]| {
                    this.fill_strides(shape, steps, outer, dtype, scalars)
                };
                largest_fit(k, shape, steps, [count_in(offset, dtype), room], fill)?
            } else {
                share_of(shape, room)
            };
            self.fill_strides(shape, steps, outer, dtype, scalars)?;
        }
        let layout = if strides.is_none() && signature.order == Order::RowMajor {
            Layout::row_major(shape)?
        } else {
            match Layout::usual(
                shape.len(),
                #[cfg_attr(not(debug_assertions), inline(always))]
                |k, _| (shape[k], steps[k]),
            ) {
                Some(layout) => layout,
                None => {
                    let axes = axes.clone();
                    out_of_line(move || Layout::of_axes(axes))?
                }
            }
        };

        if strides.is_none()
            && offset.is_none()
            && dtype.size_of(layout.count()) != Some(stored.bytes)
        {
            let (bytes, size) = (stored.bytes, item.size);
            return Err(out_of_line(move || {
                wrong_length(signature, layout, inferred, dtype, bytes, size)
            }));
        }
        self.check_listed_strides(layout.shape())?;
        // Host buffers export as CPU memory, unless the type asks for the device that pinned them.
        let asked = signature.device.filter(|&kind| kind != ffi::kDLCPU).map(|_| stored.device);
        let loan = region.lay_out(dtype, self.device.or(asked), layout, offset.unwrap_or(0))?;
        self.check(loan, self.shape.is_some() || !trailing.is_empty())
    }

    /// A builder's shape, or else the field's. Either takes the place of the list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn whole_shape(&self) -> Option<&'m [i64]> {
        self.overrides.and_then(|new| new.shape.as_deref()).or(self.shape)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new_strides(&self) -> Option<&'m [i64]> {
        self.overrides?.strides.as_deref()
    }

    /// The number of axes before the `inner` ones of an element.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn outer_rank(&self, inner: usize) -> usize {
        let listed = self.signature.listed_rank(self.rest.unwrap_or_default().len());
        match (self.whole_shape(), listed) {
            (Some(shape), _) => shape.len(),
            (None, Some(rank)) => rank.saturating_sub(inner),
            (None, None) => 1,
        }
    }

    /// The size of axis `k`, unless it is to be inferred.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size(&self, k: usize) -> Option<i64> {
        match self.whole_shape() {
            Some(shape) => shape.get(k).copied(),
            None => self.signature.listed_size(k, self.names, self.rest.unwrap_or_default()),
        }
    }

    /// The number of strides that are stated, if any are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn strides_len(&self) -> Option<usize> {
        let whole = self.new_strides().or(self.strides).map(<[i64]>::len);
        whole.or(self.signature.strides.map(<[Axis]>::len))
    }

    /// Gives each axis its stated stride, or packs it against the next faster axis.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_strides(
        &self,
        shape: &[i64],
        steps: &mut [i64],
        outer: usize,
        dtype: DataType,
        scalars: i64,
    ) -> Result<(), Error> {
        let in_bytes = self.signature.strides_in_bytes && self.new_strides().is_none();
        let mut packed = 1_i64;
        for position in (0..shape.len()).rev() {
            let mirrored = self.signature.order == Order::ColumnMajor && position < outer;
            let k = if mirrored { outer - 1 - position } else { position };
            let stated = match (self.new_strides().or(self.strides), self.signature.strides) {
                (Some(strides), _) => strides.get(k).copied(),
                (None, Some(list)) => list.get(k).and_then(|axis| axis.value(self.names)),
                (None, None) => None,
            };
            steps[k] = match stated {
                Some(bytes) if in_bytes => to_scalars(bytes, dtype)?,
                Some(elements) => elements.checked_mul(scalars).ok_or_else(too_large)?,
                None => packed,
            };
            // A stride that saturates is refused later, if it matters.
            packed = steps[k].saturating_mul(shape[k].max(1));
        }
        Ok(())
    }

    /// Beside a `strides` field, a strides list is a constraint on each axis that moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_listed_strides(&self, shape: &[i64]) -> Result<(), Error> {
        let (Some(got), Some(list), None) =
            (self.strides, self.signature.strides, self.new_strides())
        else {
            return Ok(());
        };
        let (names, mut agrees) = (self.names, list.len() == got.len());
        for ((axis, &stride), &size) in list.iter().zip(got).zip(shape) {
            agrees &= size <= 1 || axis.value(names).is_none_or(|stated| stated == stride);
        }
        if agrees {
            return Ok(());
        }
        Err(out_of_line(move || {
            let filled = list.iter().map(|&axis| axis.value(names).map_or(axis, Axis::Fixed));
            let expected = Listed(Vec::from_iter(filled));
            let kind = if list.len() == got.len() { ErrorKind::Layout } else { ErrorKind::Rank };
            Error::new(kind, format_args!("expected the strides {expected}, got {got:?}"))
        }))
    }
}

/// A stride in bytes as a count of scalars of `dtype`, which is valid.
#[cfg_attr(not(debug_assertions), inline(always))]
fn to_scalars(bytes: i64, dtype: DataType) -> Result<i64, Error> {
    let bits = dtype.element_bits() as i64;
    match bytes.checked_mul(8).ok_or_else(too_large)? {
        total if total % bits == 0 => Ok(total / bits),
        _ => Err(error!(Layout, "expected a stride of whole {dtype} elements, got {bytes} bytes")),
    }
}

/// An offset in elements of `scalars` each, as bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn to_bytes(elements: i64, dtype: DataType, scalars: i64) -> Result<i64, Error> {
    let scalars = elements.checked_mul(scalars).ok_or_else(too_large)?;
    match scalars.checked_mul(dtype.element_bits() as i64).ok_or_else(too_large)? {
        bits if bits % 8 == 0 => Ok(bits / 8),
        _ => {
            Err(error!(Layout, "expected an offset of whole bytes, got {scalars} {dtype} elements"))
        }
    }
}

/// The scalars of `dtype`, which is valid, that fit in `bytes`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn count_in(bytes: i64, dtype: DataType) -> i64 {
    match dtype.whole_bytes() {
        Some(size) => bytes / size as i64,
        None => bytes.saturating_mul(8) / dtype.element_bits() as i64,
    }
}

/// The largest size of axis `k`, which now stands as 1, that keeps every element inside the
/// positions `before` the first element and those from it `on`.
fn largest_fit(
    k: usize,
    shape: &mut [i64],
    steps: &mut [i64],
    [before, on]: [i64; 2],
    fill_strides: impl FnOnce(&[i64], &mut [i64]) -> Result<(), Error>,
) -> Result<i64, Error> {
    let (below, above) = reach(shape, steps);
    if on <= above {
        return Ok(0);
    }
    // Packed strides grow with the size too, but each further index adds the same reach.
    shape[k] = 2;
    fill_strides(shape, steps)?;
    let (lower, higher) = reach(shape, steps);
    let down = (before.max(below) - below).checked_div(lower - below);
    let up = (on - above - 1).checked_div(higher - above);
    down.into_iter().chain(up).min().map(|more| more.saturating_add(1)).ok_or_else(|| {
        error!(
            Shape,
            remedy = Remedy::in_rust("name a field in place of `_`"),
            "expected a stride from which to infer the size of axis {k}, got 0"
        )
    })
}

/// The size that makes `shape`, where it now stands as 1, fill `room`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn share_of(shape: &[i64], room: i64) -> i64 {
    let others = shape.iter().fold(1_i64, |product, &size| product.saturating_mul(size));
    if others > 0 { room.max(0) / others } else { 0 }
}

/// How far the lowest element lies below the first, and the highest above it.
fn reach(shape: &[i64], steps: &[i64]) -> (i64, i64) {
    shape.iter().zip(steps).fold((0_i64, 0_i64), |(below, above), (&size, &step)| {
        let reach = (size.max(1) - 1).saturating_mul(step);
        (below.saturating_sub(reach.min(0)), above.saturating_add(reach.max(0)))
    })
}

fn wrong_length(
    signature: &Signature,
    layout: Layout,
    inferred: Option<usize>,
    dtype: DataType,
    bytes: usize,
    item_size: usize,
) -> Error {
    let sizes = layout.shape().iter().enumerate();
    let axis = |(k, &size)| if inferred == Some(k) { Axis::Any } else { Axis::Fixed(size) };
    let shape = Listed(Vec::from_iter(sizes.map(axis)));
    let (len, trap) = (bytes / item_size, signature.trap());
    let remedy = trap.unwrap_or_else(|| "correct the shape, or give strides or an offset".into());
    match dtype.size_of(layout.count()) {
        Some(needed) if inferred.is_none() => {
            error!(
                Shape,
                remedy = Remedy::in_rust(&remedy),
                "expected storage of length {} for {dtype}{shape}, got {len}",
                needed / item_size
            )
        }
        Some(_) => error!(
            Shape,
            remedy = Remedy::in_rust(&remedy),
            "expected storage that fills {dtype}{shape}, got a length of {len}"
        ),
        None => too_large(),
    }
}
