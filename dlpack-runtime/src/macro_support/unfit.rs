//! Types that are often tried as `data`, and what to write in their place.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ptr::NonNull;

use crate::storage::{Buffer, BufferMut};

/// A type that is never storage.
pub trait Unfit {
    /// The error, where `$` is the field.
    const REMEDY: &'static str;
}

macro_rules! unfit {
    ($($($type:ty),+ => $remedy:expr;)*) => {$($(
        impl<T> Unfit for $type {
            const REMEDY: &'static str = $remedy;
        }
    )+)*};
}

/// The remedy that keeps the field's type.
macro_rules! or_export {
    ($words:literal, $option:literal) => {
        concat!(
            $words,
            ". To export only, write `#[dlpack(",
            $option,
            ")]` on the type in place of `data` on the field"
        )
    };
}

unfit! {
    Vec<Vec<T>>, &[Vec<T>], Buffer<Vec<T>>, BufferMut<Vec<T>> => or_export!(
        "each of these rows is an allocation of its own, and a tensor is one; \
         keep them end to end in a `Buffer<T>`, which `rows.concat().into()` makes",
        "data = &self.$[row]"
    );
    Option<T> => or_export!(
        "a tensor always has data; use a `Buffer<T>`, which may be empty",
        "data = self.$.as_deref().ok_or(\"no data\")?"
    );
    VecDeque<T> => or_export!(
        "a `VecDeque` may lie in two pieces; use `Buffer<T>`",
        "data_mut = self.$.make_contiguous()"
    );
    *const T, *mut T, NonNull<T> =>
        "a pointer has no length and no owner; use `Buffer<T>`. To lend that memory, derive only \
         `AsDlpack`, add a method that returns it as a slice, and write \
         `#[dlpack(data = self.as_slice())]` on the type in place of `data` on the field";
}

#[cfg(feature = "std")]
unfit! {
    std::sync::Mutex<T>, std::sync::RwLock<T> => or_export!(
        "a tensor cannot hold a lock; use `Buffer<T>`",
        "data_mut = self.$.get_mut()?"
    );
    alloc::sync::Arc<std::sync::Mutex<T>>, alloc::sync::Arc<std::sync::RwLock<T>> => or_export!(
        "a tensor cannot hold a lock; use `Arc<Buffer<T>>`, which shares the elements read-only",
        "data_mut = Arc::get_mut(&mut self.$).ok_or(\"still shared\")?.get_mut()?"
    );
}
