//! A list that allocates only once it is long, so that the checks of a usual call allocate nothing.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

/// A growing list whose first `N` values need no allocation.
#[derive(Clone)]
pub struct ShortList<T, const N: usize> {
    len: usize,
    inline: [T; N],
    /// All the values, once there are more than `N`.
    spilled: Vec<T>,
}

impl<T: Copy + Default, const N: usize> Default for ShortList<T, N> {
    #[inline]
    fn default() -> Self {
        Self { len: 0, inline: [T::default(); N], spilled: Vec::new() }
    }
}

impl<T: Copy, const N: usize> ShortList<T, N> {
    #[inline]
    pub(crate) fn push(&mut self, value: T) {
        match self.inline.get_mut(self.len) {
            Some(place) => *place = value,
            None => self.spill(value),
        }
        self.len += 1;
    }

    #[inline]
    pub(crate) fn extend(&mut self, values: &[T]) {
        values.iter().for_each(|&value| self.push(value));
    }

    #[cold]
    fn spill(&mut self, value: T) {
        if self.len == N {
            self.spilled.extend(self.inline);
        }
        self.spilled.push(value);
    }
}

impl<T, const N: usize> Deref for ShortList<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.inline.get(..self.len).unwrap_or(&self.spilled)
    }
}

impl<T, const N: usize> DerefMut for ShortList<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.inline.get_mut(..self.len).unwrap_or(&mut self.spilled)
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for ShortList<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_vec_does_on_both_sides_of_the_limit() {
        let (mut list, mut model) = (ShortList::<usize, 3>::default(), Vec::new());
        for value in 0..8 {
            list.push(value);
            model.push(value);
            list[value / 2] += 10;
            model[value / 2] += 10;
            assert_eq!((&*list, &*list.clone()), (&*model, &*model));
            assert_eq!(list.spilled.capacity() != 0, value >= 3);
        }
    }
}
