//! What is known of a `data` type at compile time. Checks and messages read it; soundness never does.

use super::Spec;
use crate::value::{DataType, Element, ElementAxes};

/// Whether storage has a shape of its own.
#[derive(Clone, Copy, Debug)]
pub enum Rank {
    /// It is a run of elements, which the type around it gives a shape.
    Flat,
    /// It has this many axes, an element's trailing ones included.
    Fixed(usize),
    /// It has a shape, of a rank that is known only at run time.
    Dynamic,
}

/// Whether storage exports as writable.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// Never.
    ReadOnly,
    /// It depends on where the memory came from.
    Either,
    /// Always.
    Writable,
}

/// The compile-time facts of a `data` type.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// The dtype, unless it is a run-time value.
    pub dtype: Option<DataType>,
    /// The trailing axes of an element of flat storage.
    pub item_axes: ElementAxes,
    /// The alignment of an element of flat storage.
    pub item_align: usize,
    /// Whether it has a shape of its own.
    pub rank: Rank,
    /// The number of elements, for inline storage.
    pub inline_len: Option<usize>,
    /// Whether it can live only on the host.
    pub host_only: bool,
    /// Whether it exports as writable.
    pub access: Access,
    /// Whether it can take over a `ManagedTensor`'s memory.
    pub adopts: bool,
    /// Whether `give_back` returns all that an import took.
    pub gives_back: bool,
}

impl Facts {
    /// Storage of which nothing is known, except that it has a shape.
    pub const UNKNOWN: Self = Self {
        dtype: None,
        item_axes: ElementAxes::NONE,
        item_align: 1,
        rank: Rank::Dynamic,
        inline_len: None,
        host_only: false,
        access: Access::Either,
        adopts: true,
        gives_back: false,
    };

    /// A run of `T`s on the host, which adopts nothing.
    pub const fn flat<T: Element>(access: Access) -> Self {
        Self {
            dtype: Some(T::DTYPE),
            item_axes: T::AXES,
            item_align: align_of::<T>(),
            rank: Rank::Flat,
            inline_len: None,
            host_only: true,
            access,
            adopts: false,
            gives_back: true,
        }
    }

    /// The rank of the whole tensor when this storage is in a type with `spec`, if that is fixed.
    #[inline]
    pub const fn rank_in(&self, spec: &Spec) -> Option<usize> {
        match (spec.shape_list, spec.rank, spec.strides_list, self.rank) {
            (Some(list), ..) => Some(list.len()),
            (_, Some(rank), ..) => Some(rank + self.item_axes.rank()),
            (_, _, Some(list), _) => Some(list.len() + self.item_axes.rank()),
            (.., Rank::Fixed(rank)) => Some(rank),
            _ => None,
        }
    }

    /// The facts of a type with `spec` that holds this storage.
    pub const fn within(&self, spec: &Spec) -> Self {
        Self {
            dtype: if spec.has_dtype && matches!(self.rank, Rank::Flat) {
                None
            } else {
                self.dtype
            },
            item_axes: ElementAxes::NONE,
            rank: match self.rank_in(spec) {
                Some(rank) => Rank::Fixed(rank),
                None => Rank::Dynamic,
            },
            inline_len: None,
            access: if spec.read_only { Access::ReadOnly } else { self.access },
            ..*self
        }
    }
}
