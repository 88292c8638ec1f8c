//! The constant description of a tensor type, and all that interprets it.
//!
//! A [`Signature`] says which tensors a type stands for. The [`matcher`] checks a shape against it
//! and binds its names, [`Sizes`] shares them between tensors, [`messages`] words the refusals, and
//! [`check`] finds contradictions at compile time. Soundness never rests on a signature: storage repeats
//! every check that it needs.

#[allow(missing_docs, reason = "each check's message says what it is for")]
pub mod check;
mod formula;
mod matcher;
mod messages;
mod sizes;
mod spelling;
mod text;

pub use formula::Operator;
pub(crate) use messages::Listed;
pub use sizes::{Shape, Sizes};
pub use text::Text;

use crate::ffi::DLDeviceType;
use crate::value::{DataType, Element, ElementAxes, Order};

/// One entry of a `shape = [...]` or `strides = [...]` list.
#[derive(Clone, Copy, Debug)]
pub enum Axis {
    /// `_`.
    Any,
    /// A constant.
    Fixed(i64),
    /// A field or an expression: its text, and its slot. Equal names share a slot.
    Name(&'static str, usize),
    /// Any number of axes: `..batch`, or with an empty name `..`.
    Rest(&'static str),
    /// `..element`, which ends a shape list.
    Element,
    /// Arithmetic over names and constants. [`Sizes`] checks it, so only shared lists have it.
    Formula(Operator, &'static Axis, &'static Axis),
}

/// Whether a type exports as writable.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// Never.
    ReadOnly,
    /// It depends on where the memory came from.
    Either,
    /// Always.
    Writable,
}

/// What is known of a tensor type, or of storage, at compile time.
///
/// Storage states its own. A type that holds storage starts from [`around`](Self::around), and adds
/// one call for each attribute.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    // Which tensors it stands for.
    pub(crate) dtype: Option<DataType>,
    /// The number of axes, an element's included, if that is fixed.
    pub(crate) rank: Option<usize>,
    /// The shape list, less any `..element`.
    pub(crate) shape: Option<&'static [Axis]>,
    /// Where the shape list has its [`Axis::Rest`].
    pub(crate) rest: Option<usize>,
    /// Whether the shape list ended in `..element`. Otherwise it spells out every axis.
    pub(crate) omits_element: bool,
    /// The axes of one element, with which every tensor ends.
    pub(crate) element: ElementAxes,
    pub(crate) device: Option<DLDeviceType>,
    pub(crate) access: Access,
    /// The name and the signature of each variant of an enum.
    pub(crate) variants: &'static [(&'static str, &'static Signature)],

    // What holds the memory.
    /// The signature of the storage inside.
    pub(crate) data: Option<&'static Signature>,
    /// Whether it is a run of elements, to which the type around it gives a shape.
    pub(crate) flat: bool,
    /// The number of elements, for inline storage.
    pub(crate) inline_len: Option<usize>,
    pub(crate) align: usize,
    pub(crate) host_only: bool,
    /// Whether it can take over a `ManagedTensor`'s memory.
    pub(crate) adopts: bool,
    /// Whether `give_back` returns all that an import took.
    pub(crate) gives_back: bool,
    /// Whether an import may copy.
    pub(crate) copies: bool,
    /// Whether that copy may convert the dtype.
    pub(crate) casts: bool,

    // How the attributes lay a tensor over flat data.
    /// Whether they do. Otherwise the data has a shape of its own, which they only constrain.
    pub(crate) lays_out: bool,
    /// Whether they say anything of the shape. If not, the data checks it, and can name its axes.
    pub(crate) states_shape: bool,
    /// The strides list, which leaves out an element's axes.
    pub(crate) strides: Option<&'static [Axis]>,
    /// Whether there is a `strides` field or expression, beside any list.
    pub(crate) has_strides: bool,
    pub(crate) negative_strides: bool,
    pub(crate) strides_in_bytes: bool,
    pub(crate) offset_in_bytes: bool,
    /// Whether the data is the bytes of a run-time dtype.
    pub(crate) as_bytes: bool,
    pub(crate) order: Order,
    pub(crate) read_only: bool,
}

impl Signature {
    /// A type of which nothing is known, except that it has a shape.
    pub const UNKNOWN: Self = Self {
        dtype: None,
        rank: None,
        shape: None,
        rest: None,
        omits_element: false,
        element: ElementAxes::NONE,
        device: None,
        access: Access::Either,
        variants: &[],
        data: None,
        flat: false,
        inline_len: None,
        align: 1,
        host_only: false,
        adopts: true,
        gives_back: false,
        copies: false,
        casts: false,
        lays_out: false,
        states_shape: false,
        strides: None,
        has_strides: false,
        negative_strides: false,
        strides_in_bytes: false,
        offset_in_bytes: false,
        as_bytes: false,
        order: Order::RowMajor,
        read_only: false,
    };

    /// A host array of `T`s that adopts nothing. It has `rank` axes of its own, if that is fixed.
    pub(crate) const fn array<T: Element>(rank: Option<usize>, access: Access) -> Self {
        Self {
            dtype: Some(T::DTYPE),
            rank: add(rank, T::AXES.rank()),
            element: T::AXES,
            access,
            align: align_of::<T>(),
            host_only: true,
            adopts: false,
            gives_back: true,
            states_shape: true,
            ..Self::UNKNOWN
        }
    }

    /// A run of `T`s on the host, which adopts nothing.
    pub const fn flat<T: Element>(access: Access) -> Self {
        Self { flat: true, ..Self::array::<T>(Some(1), access) }
    }

    /// An enum whose variants each hold one tensor. If they are all flat runs of scalars, so is it.
    pub const fn one_of(variants: &'static [(&'static str, &'static Self)]) -> Self {
        let (mut flat, mut copies, mut casts, mut others) = (true, false, false, variants);
        while let [(_, variant), later @ ..] = others {
            flat &= variant.flat && variant.element.rank() == 0;
            copies |= variant.copies;
            casts |= variant.casts;
            others = later;
        }
        let rank = if flat { Some(1) } else { None };
        Self { variants, flat, rank, copies, casts, ..Self::UNKNOWN }
    }

    /// A type that holds `data`, and has no attributes. Flat data is then one axis.
    pub const fn around(data: &'static Self) -> Self {
        Self {
            dtype: data.dtype,
            rank: data.rank,
            element: data.element,
            access: data.access,
            data: Some(data),
            align: data.align,
            host_only: data.host_only,
            adopts: data.adopts,
            gives_back: data.gives_back,
            copies: data.copies,
            casts: data.casts,
            lays_out: data.flat && data.variants.is_empty(),
            states_shape: data.flat && data.variants.is_empty(),
            ..Self::UNKNOWN
        }
    }

    /// A `shape` field or expression, whose type may fix its length.
    pub const fn shape_field(mut self, len: Option<usize>) -> Self {
        self = self.with_layout();
        if self.lays_out {
            self.rank = None;
        }
        self.outer_rank(len)
    }

    /// A `shape = [...]`. It comes before the other attributes that count axes.
    pub const fn shape_list(mut self, mut list: &'static [Axis]) -> Self {
        self = self.with_layout();
        if let [entries @ .., Axis::Element] = list {
            (list, self.omits_element) = (entries, true);
        }
        (self.shape, self.rest, self.states_shape) = (Some(list), rest_of(list), true);
        if self.rest.is_none() {
            self.rank = Some(list.len() + self.unlisted());
        } else if self.lays_out {
            self.rank = None;
        }
        self
    }

    /// The field of a `..batch`, whose type may fix its length.
    pub const fn rest_field(mut self, len: Option<usize>) -> Self {
        if let (Some(len), Some([_, others @ ..])) = (len, self.shape) {
            self.rank = Some(others.len() + len + self.unlisted());
        }
        self
    }

    /// A `strides` field or expression, whose type may fix its length.
    pub const fn strides_field(mut self, len: Option<usize>) -> Self {
        self.has_strides = true;
        self.with_layout().outer_rank(len)
    }

    /// A `strides = [...]`.
    pub const fn strides_list(mut self, list: &'static [Axis]) -> Self {
        self.strides = Some(list);
        self.with_layout().outer_rank(Some(list.len()))
    }

    /// An `offset` field or expression, with which an import takes negative strides if their types are `signed`.
    pub const fn offset_field(self, signed: bool) -> Self {
        Self { negative_strides: signed, ..self.with_layout() }
    }

    /// `bytes`, for the strides and for the offset.
    pub const fn in_bytes(self, strides: bool, offset: bool) -> Self {
        Self { strides_in_bytes: strides, offset_in_bytes: offset, ..self }
    }

    /// A `dtype` field or expression. Data with a shape of its own must then agree with it.
    pub const fn dtype_field(self) -> Self {
        match self.data {
            Some(data) if data.flat && data.variants.is_empty() => {
                Self { dtype: None, as_bytes: true, ..self }
            }
            _ => self,
        }
    }

    /// `order = "F"`.
    pub const fn column_major(self) -> Self {
        Self { order: Order::ColumnMajor, ..self.with_layout() }
    }

    /// `device = "..."`.
    pub const fn on(self, device: DLDeviceType) -> Self {
        Self { device: Some(device), ..self }
    }

    /// `read_only`.
    pub const fn read_only(self) -> Self {
        Self { read_only: true, access: Access::ReadOnly, ..self }
    }

    /// `copy`, on the data field.
    pub const fn copy(self) -> Self {
        Self { copies: true, ..self }
    }

    /// `cast`, on the data field.
    pub const fn cast(self) -> Self {
        Self { casts: true, ..self.copy() }
    }

    /// `from = Raw`. The conversion may put the storage where `give_back` cannot find it.
    pub const fn converted(self) -> Self {
        Self { gives_back: false, ..self }
    }

    /// Notes an attribute that lays a tensor over flat data. Without one, the variants of an enum
    /// each describe themselves.
    const fn with_layout(self) -> Self {
        match self.data {
            Some(data) if data.flat => Self { lays_out: true, states_shape: true, ..self },
            _ => self,
        }
    }

    /// Fixes the rank from a count of the axes that are not an element's, unless a list has.
    const fn outer_rank(mut self, len: Option<usize>) -> Self {
        if let (Some(list), None) = (self.shape, self.rest) {
            self.rank = Some(list.len() + self.unlisted());
        } else if len.is_some() {
            (self.rank, self.states_shape) = (add(len, self.inner_axes().rank()), true);
        }
        self
    }

    /// The axes that a `shape` field, the strides and the offset leave out: those of an element of
    /// flat data.
    #[inline]
    pub(crate) const fn inner_axes(&self) -> &ElementAxes {
        if self.lays_out { &self.element } else { &ElementAxes::NONE }
    }

    /// Whether an import of it may write to the caller's memory.
    pub(crate) const fn writes(&self) -> bool {
        let mut others = self.variants;
        while let [(_, variant), later @ ..] = others {
            if variant.writes() {
                return true;
            }
            others = later;
        }
        match (self.data, self.access) {
            (Some(data), _) => self.copies == data.copies && data.writes(),
            (None, Access::Writable) => true,
            // A `DeviceBuffer` is as writable as its tensor was.
            (None, Access::Either) => self.dtype.is_some() && !self.host_only,
            (None, Access::ReadOnly) => false,
        }
    }

    /// The number of axes that follow the shape list.
    #[inline]
    pub(crate) const fn unlisted(&self) -> usize {
        if self.omits_element { self.element.rank() } else { 0 }
    }
}

const fn add(rank: Option<usize>, more: usize) -> Option<usize> {
    match rank {
        Some(rank) => Some(rank + more),
        None => None,
    }
}

/// Where a list has `..batch` or `..`.
const fn rest_of(mut list: &[Axis]) -> Option<usize> {
    while let [earlier @ .., last] = list {
        if matches!(last, Axis::Rest(_)) {
            return Some(earlier.len());
        }
        list = earlier;
    }
    None
}
