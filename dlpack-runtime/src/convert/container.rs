//! The generic types that are storage for some arguments.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::storage::{Buffer, BufferMut, DeviceBuffer, DeviceSlice, DeviceSliceMut};

/// Each generic storage type implements this, with no bound that its definition lacks. A derive
/// refuses generic data that does not, since no arguments could make it storage.
///
/// `DERIVE` keeps apart the impls of the derives on one type.
pub trait Container<const DERIVE: u8 = 0> {}

impl<T> Container for Vec<T> {}
impl<T, const N: usize> Container for [T; N] {}
impl<T: ?Sized> Container for &T {}
impl<T: ?Sized> Container for &mut T {}
impl<T: ?Sized> Container for Box<T> {}
impl<T: ?Sized> Container for Rc<T> {}
impl<T: ?Sized> Container for Arc<T> {}
impl<T: ToOwned + ?Sized> Container for Cow<'_, T> {}
impl<T> Container for Buffer<T> {}
impl<T> Container for BufferMut<T> {}
impl<T> Container for DeviceBuffer<T> {}
impl<T> Container for DeviceSlice<'_, T> {}
impl<T> Container for DeviceSliceMut<'_, T> {}
