//! The layout that a type's annotations give to flat storage.

use super::entries::Entries;
use super::spec::Listed;
use super::{Axis, Description, Unit};
use crate::error::{Error, ErrorKind, error, out_of_line};
use crate::ffi;
use crate::tensor::{Loan, Region};
use crate::value::{Axes, DataType, Layout, Order, too_large};

impl Description<'_> {
    /// Lays the described tensor over flat storage.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lay_out<'a>(&self, region: Region<'a>) -> Result<Loan<'a>, Error> {
        let (spec, item, stored) = (self.spec, *region.item(), *region.place());
        let dtype = self.dtype.unwrap_or(item.dtype);
        dtype.validate()?;
        let (trailing, scalars) = (item.axes.sizes(), item.axes.scalars() as i64);
        let new_shape = self.overrides.and_then(|new| new.shape.as_deref());
        let new_strides = self.overrides.and_then(|new| new.strides.as_deref());
        let new_offset = self.overrides.and_then(|new| new.offset);

        let listed = &self.listed_shape[..self.listed_shape.len().saturating_sub(trailing.len())];
        let one_axis = Entries { values: &[0], list: &[Axis::Any] };
        let sizes =
            Entries::choose(new_shape, self.shape, spec.shape_list, listed).unwrap_or(one_axis);
        let strides =
            Entries::choose(new_strides, self.strides, spec.strides_list, self.listed_strides);
        let outer = sizes.values.len();
        if let Some(given) =
            strides.map(|strides| strides.values.len()).filter(|&given| given != outer)
        {
            return Err(error!(Rank, "expected one stride for each of {outer} axes, got {given}"));
        }

        // From here on, strides count scalars of `dtype`, and the offset counts bytes.
        let units = Units { dtype, scalars };
        let strides_unit = if new_strides.is_some() { Unit::Elements } else { spec.strides_unit };
        let offset = match (new_offset, self.offset) {
            (Some(offset), _) => Some(units.to_bytes(offset, Unit::Elements)?),
            (None, Some(offset)) => Some(units.to_bytes(offset, spec.offset_unit)?),
            (None, None) => None,
        };
        let mut axes = Axes::new(outer + trailing.len())?;
        let (shape, steps) = axes.parts_mut();
        let mut inferred = None;
        for (k, slot) in shape.iter_mut().enumerate() {
            *slot = match (k.checked_sub(outer), sizes.get(k)) {
                (Some(k), _) => trailing[k] as i64,
                (None, Some(size)) => size,
                (None, None) if inferred.replace(k).is_none() => 1,
                (None, None) => {
                    return Err(error!(Shape, "expected at most one `_` to infer from the length"));
                }
            };
        }
        let stepping = Stepping { strides, unit: strides_unit, units, outer, order: spec.order };
        stepping.fill(shape, steps)?;
        if let Some(k) = inferred {
            let offset = offset.unwrap_or(0);
            let room = units.count_in((stored.bytes as i64).saturating_sub(offset));
            shape[k] = if strides.is_some() {
                stepping.largest_fit(k, shape, steps, [units.count_in(offset), room])?
            } else {
                share_of(shape, room)
            };
            stepping.fill(shape, steps)?;
        }
        let layout = if strides.is_none() && spec.order == Order::RowMajor {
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
            return Err(out_of_line(move || wrong_length(layout, inferred, dtype, bytes, size)));
        }
        if let (Some(strides), Some(list), None) = (self.strides, spec.strides_list, new_strides) {
            let matters = |k| layout.shape().get(k).is_some_and(|&size| size > 1);
            Entries { values: self.listed_strides, list }.check(
                ErrorKind::Layout,
                strides,
                matters,
            )?;
        }
        // Host buffers export as CPU memory, unless the type asks for the device that pinned them.
        let device = self
            .device
            .or_else(|| spec.device.filter(|&kind| kind != ffi::kDLCPU).map(|_| stored.device));
        let loan = region.lay_out(dtype, device, layout, offset.unwrap_or(0))?;
        self.check(loan, self.shape.is_some() || !trailing.is_empty())
    }
}

/// Converts between the storage's elements, bytes, and scalars of the dtype, which is valid.
#[derive(Clone, Copy)]
struct Units {
    dtype: DataType,
    scalars: i64,
}

impl Units {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_scalars(self, value: i64, unit: Unit) -> Result<i64, Error> {
        let (dtype, bits) = (self.dtype, self.dtype.element_bits() as i64);
        match unit {
            Unit::Elements => value.checked_mul(self.scalars).ok_or_else(too_large),
            Unit::Bytes => match value.checked_mul(8).ok_or_else(too_large)? {
                total if total % bits == 0 => Ok(total / bits),
                _ => Err(error!(
                    Layout,
                    "expected a stride of whole {dtype} elements, got {value} bytes"
                )),
            },
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_bytes(self, value: i64, unit: Unit) -> Result<i64, Error> {
        if unit == Unit::Bytes {
            return Ok(value);
        }
        let (dtype, scalars) = (self.dtype, self.to_scalars(value, unit)?);
        match scalars.checked_mul(dtype.element_bits() as i64).ok_or_else(too_large)? {
            bits if bits % 8 == 0 => Ok(bits / 8),
            _ => Err(error!(
                Layout,
                "expected an offset of whole bytes, got {scalars} {dtype} elements"
            )),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count_in(self, bytes: i64) -> i64 {
        match self.dtype.whole_bytes() {
            Some(size) => bytes / size as i64,
            None => bytes.saturating_mul(8) / self.dtype.element_bits() as i64,
        }
    }
}

/// How strides follow from a shape.
#[derive(Clone, Copy)]
struct Stepping<'d> {
    strides: Option<Entries<'d>>,
    unit: Unit,
    units: Units,
    outer: usize,
    order: Order,
}

impl Stepping<'_> {
    /// Gives each axis its stated stride, or packs it against the next faster axis.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill(&self, shape: &[i64], steps: &mut [i64]) -> Result<(), Error> {
        let mut packed = 1_i64;
        for position in (0..shape.len()).rev() {
            let mirrored = self.order == Order::ColumnMajor && position < self.outer;
            let k = if mirrored { self.outer - 1 - position } else { position };
            steps[k] = match self.strides.and_then(|strides| strides.get(k)) {
                Some(stride) => self.units.to_scalars(stride, self.unit)?,
                None => packed,
            };
            // A stride that saturates is refused later, if it matters.
            packed = steps[k].saturating_mul(shape[k].max(1));
        }
        Ok(())
    }

    /// The largest size of axis `k`, which now stands as 1, that keeps every element inside the
    /// positions `before` the first element and those from it `on`.
    fn largest_fit(
        self,
        k: usize,
        shape: &mut [i64],
        steps: &mut [i64],
        [before, on]: [i64; 2],
    ) -> Result<i64, Error> {
        let (below, above) = reach(shape, steps);
        if on <= above {
            return Ok(0);
        }
        // Packed strides grow with the size too, but each further index adds the same reach.
        shape[k] = 2;
        self.fill(shape, steps)?;
        let (lower, higher) = reach(shape, steps);
        let down = (before.max(below) - below).checked_div(lower - below);
        let up = (on - above - 1).checked_div(higher - above);
        down.into_iter().chain(up).min().map(|more| more.saturating_add(1)).ok_or_else(|| {
            error!(
                Shape,
                "expected a stride from which to infer the size of axis {k}, got 0: name a field in place of `_`"
            )
        })
    }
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
    layout: Layout,
    inferred: Option<usize>,
    dtype: DataType,
    bytes: usize,
    item_size: usize,
) -> Error {
    let sizes = layout.shape().iter().enumerate();
    let shape = Listed(
        sizes.map(|(k, &size)| if inferred == Some(k) { Axis::Any } else { Axis::Fixed(size) }),
    );
    let (len, remedy) = (bytes / item_size, "correct the shape, or give strides or an offset");
    match dtype.size_of(layout.count()) {
        Some(needed) if inferred.is_none() => {
            error!(
                Shape,
                "expected storage of length {} for {dtype}{shape}, got {len}: {remedy}",
                needed / item_size
            )
        }
        Some(_) => error!(
            Shape,
            "expected storage that fills {dtype}{shape}, got a length of {len}: {remedy}"
        ),
        None => too_large(),
    }
}
