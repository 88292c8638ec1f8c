//! Tensors by name.
//!
//! The methods are inline, so that only a program that uses them compiles the map and the sorts.

use alloc::boxed::Box;
use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::string::String;
use alloc::vec::{self, Vec};
use core::fmt;
use core::iter::FusedIterator;

use crate::tensor::ManagedTensor;

/// Tensors by name, in the order of insertion: what a record exports to, and imports from.
///
/// ```
/// use dlpack_runtime::{IntoDlpack, Tensors};
///
/// let mut tensors = Tensors::from_iter([("weight", vec![1.0_f32, 2.0].into_dlpack()?)]);
/// tensors.insert("bias", vec![0.5_f32].into_dlpack()?);
/// assert_eq!(tensors.get("weight").unwrap().shape(), [2]);
/// assert!(tensors.into_iter().map(|(name, _)| name).eq(["weight", "bias"]));
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct Tensors {
    /// Each tensor has its turn in the order of insertion. The box keeps the map's moves short.
    pub(super) by_name: BTreeMap<String, (u64, Box<ManagedTensor>)>,
    pub(super) next_turn: u64,
}

impl Tensors {
    /// No tensors.
    #[inline]
    pub const fn new() -> Self {
        Self { by_name: BTreeMap::new(), next_turn: 0 }
    }

    /// The number of tensors.
    pub fn len(&self) -> usize {
        self.by_name.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// The tensor of this name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&ManagedTensor> {
        self.by_name.get(name).map(|(_, tensor)| &**tensor)
    }

    /// Adds a tensor at the end. If the name is taken, it has the place of the old one, which is returned.
    pub fn insert(
        &mut self,
        name: impl Into<String>,
        tensor: ManagedTensor,
    ) -> Option<ManagedTensor> {
        match self.by_name.entry(name.into()) {
            Entry::Occupied(mut old) => Some(core::mem::replace(&mut *old.get_mut().1, tensor)),
            Entry::Vacant(place) => {
                place.insert((self.next_turn, Box::new(tensor)));
                self.next_turn += 1;
                None
            }
        }
    }

    /// Takes out the tensor of this name. The others keep their order.
    #[inline]
    pub fn remove(&mut self, name: &str) -> Option<ManagedTensor> {
        self.by_name.remove(name).map(|(_, tensor)| *tensor)
    }

    /// Each name with its tensor, in order.
    #[inline]
    pub fn iter(&self) -> TensorsIter<'_> {
        let entries = self.by_name.iter();
        TensorsIter(in_turn(entries.map(|(name, (turn, tensor))| (*turn, (&**name, &**tensor)))))
    }
}

impl Default for Tensors {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

fn in_turn<T>(entries: impl Iterator<Item = (u64, T)>) -> vec::IntoIter<T> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_unstable_by_key(|(turn, _)| *turn);
    Vec::from_iter(entries.into_iter().map(|(_, entry)| entry)).into_iter()
}

impl<N: Into<String>> Extend<(N, ManagedTensor)> for Tensors {
    fn extend<I: IntoIterator<Item = (N, ManagedTensor)>>(&mut self, tensors: I) {
        tensors.into_iter().for_each(|(name, tensor)| drop(self.insert(name, tensor)));
    }
}

impl<N: Into<String>> FromIterator<(N, ManagedTensor)> for Tensors {
    /// Of two tensors with one name, the later is kept.
    fn from_iter<I: IntoIterator<Item = (N, ManagedTensor)>>(tensors: I) -> Self {
        let mut all = Self::new();
        all.extend(tensors);
        all
    }
}

impl IntoIterator for Tensors {
    type Item = (String, ManagedTensor);
    type IntoIter = TensorsIntoIter;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        let entries = self.by_name.into_iter();
        TensorsIntoIter(in_turn(entries.map(|(name, (turn, tensor))| (turn, (name, tensor)))))
    }
}

impl<'a> IntoIterator for &'a Tensors {
    type Item = (&'a str, &'a ManagedTensor);
    type IntoIter = TensorsIter<'a>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Tensors {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

/// The names and tensors of a [`Tensors`], borrowed and in order.
#[derive(Clone, Debug)]
pub struct TensorsIter<'a>(vec::IntoIter<(&'a str, &'a ManagedTensor)>);

/// The names and tensors of a [`Tensors`], owned and in order.
#[derive(Debug)]
pub struct TensorsIntoIter(vec::IntoIter<(String, Box<ManagedTensor>)>);

macro_rules! iterator {
    ($([$($lifetime:tt)?] $type:ty, $item:ty, $unpack:expr;)*) => {$(
        impl<$($lifetime)?> Iterator for $type {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.0.next().map($unpack)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }
        }

        impl<$($lifetime)?> DoubleEndedIterator for $type {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                self.0.next_back().map($unpack)
            }
        }

        impl<$($lifetime)?> ExactSizeIterator for $type {}

        impl<$($lifetime)?> FusedIterator for $type {}
    )*};
}

iterator! {
    ['a] TensorsIter<'a>, (&'a str, &'a ManagedTensor), |entry| entry;
    [] TensorsIntoIter, (String, ManagedTensor), |(name, tensor)| (name, *tensor);
}
