//! The way from an owner to the claim and the stream hooks of its memory.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;

use super::{CustomOwner, Owner, OwnerKind};
use crate::driver::DeviceOwner;
use crate::error::Error;

impl Owner {
    /// The custom owner of the memory, through any number of exports and imports.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::tensor) fn find_custom(&self) -> Option<&(dyn CustomOwner + 'static)> {
        let mut owner = self;
        loop {
            owner = match &*owner.kind {
                OwnerKind::Nothing | OwnerKind::Heap(_) | OwnerKind::Foreign { .. } => return None,
                OwnerKind::Custom(custom) => return Some(&**custom),
                OwnerKind::Export(head) => {
                    // SAFETY: the head of an `Export` is initialised.
                    let custom = unsafe { head.as_ref() }.custom?;
                    // SAFETY: it was borrowed from the exported value, which nothing touches while
                    // `self` is borrowed. `end_claim` clears the pointer before it does.
                    return Some(unsafe { custom.as_ref() });
                }
                OwnerKind::Shared(inner) => inner,
                OwnerKind::Vacated(vacated) => &vacated.1,
            };
        }
    }

    /// Makes the claim on the memory exclusive, if there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn upgrade(&self) -> Result<(), Error> {
        // If this could unwind, the caller's tensor would have to wait in memory for a clean-up.
        #[expect(improper_ctypes_definitions, reason = "the ABI only says that it cannot unwind")]
        extern "C" fn upgrade(custom: &dyn CustomOwner) -> Result<(), Error> {
            custom.upgrade()
        }
        match self.find_custom() {
            Some(custom) => upgrade(custom),
            None => Ok(()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_claimed(&self) -> bool {
        self.find_custom().is_some_and(CustomOwner::is_claimed)
    }

    /// The stream hooks that came with the memory.
    pub(crate) fn hook(&self) -> Option<&dyn DeviceOwner> {
        self.find_custom()?.hook()
    }

    /// Takes claimed memory out of every exported value on the way to it, so that no `Drop` can
    /// reach it, and then ends the claim. Returns whether it did: a value that only shares the
    /// memory, as an `Arc` does, keeps both.
    ///
    /// # Safety
    ///
    /// The caller does not read or write the memory afterwards without a new claim.
    pub(in crate::tensor) unsafe fn end_claim(&mut self) -> bool {
        if !self.is_claimed() {
            return false;
        }
        let mut values = Vec::new();
        let ended = loop {
            match &mut *self.kind {
                OwnerKind::Export(head) => {
                    // SAFETY: the head is initialised, and `&mut self` is the only way to it.
                    let head = unsafe { head.as_mut() };
                    let Some(mut lender) = head.lender.take() else { break false };
                    (head.custom, head.bools) = (None, None);
                    // SAFETY: the export borrowed the lender exclusively for the life of the value.
                    let memory = unsafe { lender.as_mut() }.vacate();
                    values.push(mem::replace(self, memory));
                }
                OwnerKind::Custom(custom) => {
                    // SAFETY: every value on the way has been vacated, and the caller vouches for itself.
                    unsafe { custom.end_claim() };
                    break true;
                }
                _ => {
                    if !self.unshare() {
                        break false;
                    }
                }
            }
        };
        if !values.is_empty() {
            *self = Self::new(OwnerKind::Vacated(Box::new((values, self.take()))));
        }
        ended
    }
}
