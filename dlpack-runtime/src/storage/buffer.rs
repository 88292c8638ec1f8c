//! The host buffers: slices that own their memory, whether Rust or a producer allocated it.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::{Borrow, BorrowMut};
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::{fmt, slice};

use super::RawBuffer;
use crate::error::Error;
use crate::tensor::{Lender, Owner, Region};
use crate::value::Element;

/// A slice that can adopt a tensor's host memory with no copy. It derefs to `&[T]`.
///
/// It exports as writable if Rust allocated it, and as read-only if it was adopted.
///
/// ```
/// use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};
///
/// let samples = vec![1.0_f32, 2.0];
/// let address = samples.as_ptr();
/// let buffer = Buffer::<f32>::from_dlpack(samples.into_dlpack()?)?;
/// assert_eq!(buffer.as_ptr(), address);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct Buffer<T> {
    raw: RawBuffer,
    element: PhantomData<T>,
}

/// A mutable slice that can adopt a tensor's writable host memory with no copy. It derefs to `&mut [T]`.
///
/// ```
/// use dlpack_runtime::{BufferMut, FromDlpack, IntoDlpack};
///
/// let mut buffer = BufferMut::<u8>::from_dlpack(vec![0_u8; 4].into_dlpack()?)?;
/// buffer.fill(7);
/// assert_eq!(*buffer, [7; 4]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct BufferMut<T> {
    /// Always writable.
    raw: RawBuffer,
    element: PhantomData<T>,
}

macro_rules! host_buffer {
    ($Buffer:ident) => {
        impl<T: Element> $Buffer<T> {
            /// Allocates `len` zeros, aligned to 256 bytes, which every framework takes as they are.
            ///
            /// # Panics
            ///
            /// If that is more than can be allocated.
            #[track_caller]
            pub fn zeroed(len: usize) -> Self {
                Self::try_zeroed(len).unwrap_or_else(|error| panic!("{error}"))
            }

            /// As [`zeroed`](Self::zeroed), for a length that comes from outside.
            ///
            /// # Errors
            ///
            /// If that is more than can be allocated.
            pub fn try_zeroed(len: usize) -> Result<Self, Error> {
                // SAFETY: the buffer is zeroed, and zero is a valid element.
                let raw = unsafe { RawBuffer::allocate::<T>(len, true) }?;
                Ok(Self { raw, element: PhantomData })
            }

            /// Copies a slice into a new buffer that is aligned to 256 bytes.
            ///
            /// # Panics
            ///
            /// If that is more than can be allocated.
            #[track_caller]
            pub fn copy_of(elements: &[T]) -> Self {
                // SAFETY: `T` is an `Element`.
                Self { raw: unsafe { RawBuffer::copy_of(elements) }, element: PhantomData }
            }

            /// # Safety
            ///
            /// `raw` holds `T`s, and for a `BufferMut` it is writable.
            #[inline]
            pub(crate) unsafe fn from_raw(raw: RawBuffer) -> Self {
                Self { raw, element: PhantomData }
            }

            #[inline]
            pub(crate) fn region(&self) -> Region<'_> {
                // SAFETY: the buffer holds `T`s.
                unsafe { self.raw.region::<T>() }
            }

            #[inline]
            pub(crate) fn region_mut(&mut self) -> Region<'_> {
                // SAFETY: the buffer holds `T`s.
                unsafe { self.raw.region_mut::<T>() }
            }

            pub(crate) fn raw(&self) -> &RawBuffer {
                &self.raw
            }

            /// Moves the owner out, and leaves the buffer empty.
            pub(crate) fn vacate(&mut self) -> Owner {
                self.raw.vacate()
            }
        }

        impl<T> $Buffer<T> {
            /// The elements, as from a `Vec`.
            #[inline]
            pub fn as_slice(&self) -> &[T] {
                self
            }
        }

        // These stand before the methods of `ToOwned`, which `Clone` brings.
        impl<T: Clone> $Buffer<T> {
            /// Copies the elements into a `Vec`, as a slice does.
            pub fn to_owned(&self) -> Vec<T> {
                self.to_vec()
            }

            /// Copies the elements over those of `target`, as a slice does.
            pub fn clone_into(&self, target: &mut Vec<T>) {
                (**self).clone_into(target);
            }
        }

        // The bound is the one that `#[derive(Clone)]` gives to a generic type around the buffer.
        impl<T: Clone> Clone for $Buffer<T> {
            /// Copies the elements, as [`copy_of`](Self::copy_of) does. The clone shares nothing.
            #[track_caller]
            fn clone(&self) -> Self {
                // SAFETY: unless `T` is an `Element`, the only buffer is the empty default.
                Self { raw: unsafe { RawBuffer::copy_of::<T>(self) }, element: PhantomData }
            }
        }

        impl<T> Deref for $Buffer<T> {
            type Target = [T];

            #[inline]
            fn deref(&self) -> &[T] {
                // SAFETY: the buffer holds valid `T`s, and writing to them takes `&mut self`.
                unsafe { self.raw.slice().as_ref() }
            }
        }

        impl<T> Default for $Buffer<T> {
            fn default() -> Self {
                Self { raw: RawBuffer::empty::<T>(), element: PhantomData }
            }
        }

        impl<T: Element> From<Vec<T>> for $Buffer<T> {
            /// Takes over the vector's memory, with no copy and no allocation.
            #[inline]
            fn from(vec: Vec<T>) -> Self {
                Self { raw: RawBuffer::from_vec(vec), element: PhantomData }
            }
        }

        impl<T: Element> From<Box<[T]>> for $Buffer<T> {
            fn from(slice: Box<[T]>) -> Self {
                slice.into_vec().into()
            }
        }

        impl<T: Element> FromIterator<T> for $Buffer<T> {
            fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
                Vec::from_iter(elements).into()
            }
        }

        impl<'a, T> IntoIterator for &'a $Buffer<T> {
            type Item = &'a T;
            type IntoIter = slice::Iter<'a, T>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl<T> AsRef<[T]> for $Buffer<T> {
            fn as_ref(&self) -> &[T] {
                self
            }
        }

        impl<T> Borrow<[T]> for $Buffer<T> {
            fn borrow(&self) -> &[T] {
                self
            }
        }

        /// Prints as a slice. Of more than 1000 elements it shows only the ends, and `&buffer[..]` all.
        impl<T: fmt::Debug> fmt::Debug for $Buffer<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                debug(self, f)
            }
        }

        impl<T: PartialEq> PartialEq for $Buffer<T> {
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }

        impl<T: Eq> Eq for $Buffer<T> {}

        impl<T: Hash> Hash for $Buffer<T> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                (**self).hash(state);
            }
        }

        /// A sequence, as a `Vec` is.
        #[cfg(feature = "serde")]
        impl<T: serde::Serialize> serde::Serialize for $Buffer<T> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                (**self).serialize(serializer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de, T: Element + serde::Deserialize<'de>> serde::Deserialize<'de> for $Buffer<T> {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Vec::deserialize(deserializer).map(Self::from)
            }
        }

        impl<T> UnwindSafe for $Buffer<T> {}
        impl<T> RefUnwindSafe for $Buffer<T> {}
    };
}

host_buffer!(Buffer);
host_buffer!(BufferMut);

fn debug<T: fmt::Debug>(elements: &[T], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    const MOST: usize = 1000;
    const END: usize = 3;
    if elements.len() <= MOST {
        return f.debug_list().entries(elements).finish();
    }
    let hidden = elements.len() - 2 * END;
    f.debug_list()
        .entries(&elements[..END])
        .entry(&format_args!("... {hidden} more ..."))
        .entries(&elements[END + hidden..])
        .finish()
}

impl<T> BufferMut<T> {
    /// The elements, to write to, as from a `Vec`.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }
}

impl<T> DerefMut for BufferMut<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the buffer holds valid `T`s and is writable, so only `self` can reach them.
        unsafe { self.raw.slice().as_mut() }
    }
}

impl<T> AsMut<[T]> for BufferMut<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> BorrowMut<[T]> for BufferMut<T> {
    fn borrow_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<'a, T> IntoIterator for &'a mut BufferMut<T> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T> From<BufferMut<T>> for Buffer<T> {
    /// Keeps the memory, with no copy.
    #[inline]
    fn from(BufferMut { mut raw, element }: BufferMut<T>) -> Self {
        raw.freeze_if_adopted();
        Self { raw, element }
    }
}
