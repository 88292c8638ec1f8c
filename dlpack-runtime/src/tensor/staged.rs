//! An export in two steps, so that several can be prepared before any is given away.

use alloc::boxed::Box;
use core::marker::PhantomData;
use core::{mem, ptr};

use super::allocation::Allocation;
use super::descriptor::Descriptor;
use super::export::{
    ExportedValue, allocate, delete, drop_value, finish, layout_for, refuse_private_gaps,
    value_after,
};
use super::loan::Loan;
use super::managed::ManagedTensor;
use crate::error::Error;

/// A value at the address that it keeps as an export. No consumer has seen it, so it can still move out.
pub(crate) struct Staged<T> {
    /// Borrows from the value, and so stands before it, to be dropped first. The box keeps a move of
    /// `self` from asserting that borrow while the value is read or freed.
    loan: Option<Box<Loan<'static>>>,
    /// An allocation of `layout_for::<T>()`, with an initialised `T`.
    value: ExportedValue,
    /// Invariant, because `value` drops exactly a `T`.
    marker: PhantomData<*mut T>,
}

impl<T: Send + 'static> Staged<T> {
    pub(crate) fn new(value: T) -> Self {
        let layout = const { layout_for::<T>().0 };
        // SAFETY: the layout holds a head, so it is not empty.
        let head = unsafe { allocate(layout) };
        // SAFETY: the layout has room for an aligned `T` there, and holds none yet.
        unsafe { ptr::write(value_after::<T>(head), value) };
        // SAFETY: the allocation is new, its value was just written, and these are for a `T`.
        let value = unsafe { ExportedValue::new(head, layout, drop_value::<T>) };
        Self { loan: None, value, marker: PhantomData }
    }

    /// Keeps the tensor that `lend` borrows from the value, in place of any earlier one.
    pub(crate) fn lend(
        &mut self,
        lend: impl for<'a> FnOnce(&'a mut T) -> Result<Loan<'a>, Error>,
    ) -> Result<&Descriptor, Error> {
        self.loan = None;
        // SAFETY: the value is initialised, and any earlier loan has just ended, so this is its only
        // borrow. `lend` serves any lifetime, so only the loan can hold it, and that ends before the
        // value is touched again.
        let loan = lend(unsafe { &mut *value_after::<T>(self.value.head()) })?;
        refuse_private_gaps(loan.descriptor())?;
        Ok(self.loan.insert(Box::new(loan)).descriptor())
    }

    /// Ends the loan, and takes the value back.
    pub(crate) fn revoke(self) -> T {
        let Self { loan, value, .. } = self;
        drop(loan);
        let head = value.head();
        mem::forget(value);
        // SAFETY: the loan has ended and the guard is forgotten, so this is the value's only read.
        let value = unsafe { ptr::read(value_after::<T>(head)) };
        // SAFETY: `allocate` gave it for this layout, and nothing else owns it now.
        drop(unsafe { Allocation::from_raw(head.cast(), const { layout_for::<T>().0 }) });
        value
    }

    /// Gives the value away. It is `None`, and the value is dropped, unless the last `lend` succeeded.
    pub(crate) fn commit(self) -> Option<ManagedTensor> {
        let Self { loan, value, .. } = self;
        let (head, layout) = (value.head(), const { layout_for::<T>().0 });
        // SAFETY: `value` owns the allocation, from whose `T` the loan borrows. If this succeeds the
        // guard is forgotten, so nothing touches the `T` while the tensor lives.
        let tensor =
            unsafe { finish(head, Ok(*loan?), delete::<T>, layout, drop_value::<T>) }.ok()?;
        mem::forget(value);
        Some(tensor)
    }
}
