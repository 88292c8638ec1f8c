//! Claims on address ranges, which keep Rust's aliasing rules when Python passes the same memory
//! twice.

#[cfg(feature = "function")]
mod borrowed;
mod registry;
mod spans;
mod table;
#[cfg(test)]
mod tests;

use core::sync::atomic::{AtomicBool, Ordering};

pub(super) use self::registry::Registry;
#[cfg(unix)]
pub(super) use self::registry::lock;
pub(super) use self::spans::Span;
use super::lifecycle::note_on_fork;
use crate::error::{Error, error};
use crate::tensor::Descriptor;

/// A claim on a tensor's span, which ends when dropped. An empty tensor needs none, and has an
/// empty span.
pub(super) struct Claim {
    registry: &'static Registry,
    span: Span,
    exclusive: AtomicBool,
}

impl Claim {
    /// Claims memory for reading, unless Rust has borrowed some of it mutably.
    #[inline]
    pub(super) fn shared(registry: &'static Registry, span: Span) -> Option<Self> {
        let granted = span.start == span.end || (registry.share)(span);
        granted.then(|| Self { registry, span, exclusive: AtomicBool::new(false) })
    }

    /// Why [`shared`](Self::shared) refuses.
    pub(super) fn conflict() -> Error {
        error!(
            Aliasing,
            "expected memory that Rust is not writing to, got memory that overlaps a tensor already borrowed mutably: pass arrays that do not overlap, or let go of whatever holds that memory{}",
            note_on_fork()
        )
    }

    /// Claims memory that Rust is known to be allowed to read, to keep later writers out.
    pub(super) fn reserve(registry: &'static Registry, span: Span) -> Self {
        if span.start != span.end {
            (registry.share_unchecked)(span);
        }
        Self { registry, span, exclusive: AtomicBool::new(false) }
    }

    /// Makes a claim from [`shared`](Self::shared) exclusive, unless any other overlaps it.
    #[inline]
    pub(super) fn upgrade(&self) -> Result<(), Error> {
        // Of two racing calls the table grants one, and the other finds no shared claim to upgrade.
        if self.span.start == self.span.end || self.exclusive.load(Ordering::Acquire) {
            Ok(())
        } else if (self.registry.upgrade)(self.span) {
            self.exclusive.store(true, Ordering::Release);
            Ok(())
        } else {
            Err(error!(
                Aliasing,
                "expected memory that nothing else has borrowed, to write to it, got memory that overlaps another argument, a tensor that Rust holds, or a read-only export: pass arrays that do not overlap, or let go of whatever holds that memory{}",
                note_on_fork()
            ))
        }
    }
}

impl Drop for Claim {
    #[inline]
    fn drop(&mut self) {
        if self.span.start != self.span.end {
            (self.registry.release)(self.span, *self.exclusive.get_mut());
        }
    }
}

impl Span {
    /// What an import or an export of this tensor claims.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of(descriptor: &Descriptor) -> Self {
        let start = descriptor.start().base.addr();
        if descriptor.device().has_addresses() {
            // A descriptor proves that its span does not wrap.
            return Self { start, end: start + descriptor.span_bytes() };
        }
        if descriptor.device().handles_are_addresses() {
            let range = descriptor.byte_range();
            let [start, end] =
                [range.start, range.end].map(|at| at.try_into().unwrap_or(usize::MAX));
            return Self { start, end };
        }
        // Offsets into an opaque handle are not addresses, so the handle is claimed whole, as one
        // byte.
        let start = start.min(usize::MAX - 1);
        Self { start, end: start + descriptor.span_bytes().min(1) }
    }
}
