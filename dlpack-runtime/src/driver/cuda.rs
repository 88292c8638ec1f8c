//! The stream hooks that the CUDA driver gives to memory that came with none.

use alloc::vec::Vec;
use core::mem::ManuallyDrop;
use core::ptr;
use core::sync::atomic::{AtomicBool, Ordering};
use std::sync::OnceLock;

use cudarc::driver::{DriverError, result, sys};

use super::{DeviceOwner, blocking};
use crate::error::{Error, error};
use crate::ffi;
use crate::value::{Device, Stream};

/// The primary context of a CUDA device, in which every framework works.
#[derive(Clone, Copy)]
pub(crate) struct Driver(Device);

impl Driver {
    #[inline]
    pub(crate) fn of(device: Device) -> Option<Self> {
        matches!(device.kind(), ffi::kDLCUDA | ffi::kDLCUDAManaged).then_some(Self(device))
    }

    /// Makes `allocation`, which keeps `home` alive, outlive the work of the streams that wait for it.
    pub(crate) fn fence<V>(self, home: Stream, allocation: V) -> Fence<V> {
        Fence::new(self.0, home, allocation)
    }

    /// Runs `work` in the context. The thread's own context, which is its current device, is kept.
    fn run(self, work: impl FnOnce() -> Result<(), DriverError>) -> Result<(), Error> {
        self.call(|| Entered::new(self.0.id()).and_then(|_entered| work()))
    }

    fn call(self, work: impl FnOnce() -> Result<(), DriverError>) -> Result<(), Error> {
        let Self(device) = self;
        if !is_installed() {
            return Err(error!(
                Stream,
                "expected a CUDA driver to order the streams of {device}, found none: install it, or stay on the tensor's own stream"
            ));
        }
        work().map_err(|DriverError(code)| {
            error!(Stream, "the CUDA driver could not order the streams of {device}: {code:?}")
        })
    }

    /// The devices that may be working on the memory. DLPack gives managed memory the id 0, whichever
    /// device uses it, so there it is each one that this process has started.
    fn users(self) -> Result<Vec<i32>, DriverError> {
        let mut users = Vec::new();
        if self.0.is_managed() {
            result::init()?;
            for ordinal in 0..result::device::get_count()? {
                let (device, mut active) = (result::device::get(ordinal)?, 0);
                // SAFETY: the driver has just named this device, and both places are writable.
                unsafe { sys::cuDevicePrimaryCtxGetState(device, &mut 0, &mut active) }.result()?;
                users.extend((active != 0).then_some(ordinal));
            }
        }
        if users.is_empty() {
            users.push(self.0.id());
        }
        Ok(users)
    }
}

impl DeviceOwner for Driver {
    fn make_wait(&self, ready: Stream, waiter: Stream) -> Result<(), Error> {
        self.run(|| {
            let event = result::event::create(sys::CUevent_flags::CU_EVENT_DISABLE_TIMING)?;
            // SAFETY: the event is new, and a tensor's stream lives as long as the tensor.
            let outcome = unsafe { result::event::record(event, on_any_thread(ready)) };
            let outcome = outcome.and_then(|()| {
                let flags = sys::CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT;
                // SAFETY: the event is recorded, and callers pass only a waiter that is alive.
                unsafe { result::stream::wait_event(waiter.as_raw().cast(), event, flags) }
            });
            // SAFETY: the event is not used again. The driver keeps it until the wait is over.
            outcome.and(unsafe { result::event::destroy(event) })
        })
    }

    /// Some devices fault if the host touches managed memory while any stream runs, so all must be idle.
    fn synchronize(&self, ready: Stream) -> Result<(), Error> {
        self.call(|| {
            self.users()?.into_iter().try_for_each(|ordinal| {
                let _entered = Entered::new(ordinal)?;
                // SAFETY: a tensor's stream lives as long as the tensor.
                unsafe { result::stream::synchronize(on_any_thread(ready)) }?;
                result::ctx::synchronize()
            })
        })
    }
}

/// The tensor may have changed threads, and the legacy default follows every per-thread default.
fn on_any_thread(ready: Stream) -> sys::CUstream {
    if ready == Stream::PER_THREAD_DEFAULT { ptr::null_mut() } else { ready.as_raw().cast() }
}

/// Whether the driver can be called. cudarc panics if it cannot.
fn is_installed() -> bool {
    /// Stands in where the user has cudarc link to the driver, which leaves out its function of this name.
    #[allow(dead_code)]
    unsafe fn is_culib_present() -> bool {
        true
    }

    static INSTALLED: OnceLock<bool> = OnceLock::new();
    *INSTALLED.get_or_init(|| {
        #[allow(unused_imports)]
        use sys::*;
        // SAFETY: this loads only the library that cudarc's first call would load.
        unsafe { is_culib_present() }
    })
}

/// A primary context that is retained, and on top of this thread's stack of contexts.
struct Entered {
    device: sys::CUdevice,
    pushed: bool,
}

impl Entered {
    fn new(ordinal: i32) -> Result<Self, DriverError> {
        result::init()?;
        let device = result::device::get(ordinal)?;
        // SAFETY: the driver has just named this device.
        let context = unsafe { result::primary_ctx::retain(device) }?;
        let mut entered = Self { device, pushed: false };
        // SAFETY: the context is retained until `entered` drops.
        unsafe { sys::cuCtxPushCurrent_v2(context) }.result()?;
        entered.pushed = true;
        Ok(entered)
    }
}

impl Drop for Entered {
    /// Either call fails only once the driver has shut down, when nothing is left to undo.
    fn drop(&mut self) {
        if self.pushed {
            // SAFETY: this undoes the push in `new`, and the place for the result is writable.
            unsafe { sys::cuCtxPopCurrent_v2(&mut ptr::null_mut()) };
        }
        // SAFETY: this undoes the retain in `new`.
        let _ = unsafe { result::primary_ctx::release(self.device) };
    }
}

/// Owns an allocation that is freed in the order of its own stream, which knows nothing of the streams
/// that consumers use. So it drops the allocation only after their work, and leaks it if it cannot
/// wait for that.
pub(crate) struct Fence<V> {
    driver: Driver,
    home: Stream,
    /// A default stream has waited. Those are never destroyed, so `home` can wait for them in turn.
    on_default: AtomicBool,
    /// Another stream has waited. It may be gone by now, so only the whole device can be waited for.
    on_other: AtomicBool,
    allocation: ManuallyDrop<V>,
}

impl<V> Fence<V> {
    /// `allocation` keeps `home` alive.
    pub(crate) fn new(device: Device, home: Stream, allocation: V) -> Self {
        Self {
            driver: Driver(device),
            home,
            on_default: AtomicBool::new(false),
            on_other: AtomicBool::new(false),
            allocation: ManuallyDrop::new(allocation),
        }
    }
}

impl<V: Send + Sync + 'static> DeviceOwner for Fence<V> {
    fn make_wait(&self, ready: Stream, waiter: Stream) -> Result<(), Error> {
        // The tensor says device 0, so a default stream may now be that one's or this one's.
        if self.driver.0.is_managed() && self.driver.0.id() != 0 {
            return self.driver.synchronize(ready);
        }
        self.driver.make_wait(ready, waiter)?;
        if waiter == Stream::LEGACY_DEFAULT || waiter == Stream::PER_THREAD_DEFAULT {
            self.on_default.store(true, Ordering::Relaxed);
        } else if waiter != self.home {
            self.on_other.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    fn synchronize(&self, ready: Stream) -> Result<(), Error> {
        self.driver.synchronize(ready)
    }
}

impl<V> Drop for Fence<V> {
    fn drop(&mut self) {
        let (driver, home) = (self.driver, self.home);
        // Freeing managed memory blocks in any case, and any device may be using it.
        let is_unused = if *self.on_other.get_mut() || (driver.0.is_managed() && is_installed()) {
            blocking::wait(|| driver.synchronize(home).is_ok())
        } else {
            !*self.on_default.get_mut() || driver.make_wait(Stream::LEGACY_DEFAULT, home).is_ok()
        };
        // A deleter cannot report. A wait fails while a stream is being captured into a graph, for one,
        // and the consumer's work may then still be queued.
        if !is_unused {
            return;
        }
        // cudarc frees in the thread's current context, and then makes its own current for good.
        let _entered = is_installed().then(|| Entered::new(self.driver.0.id()));
        // SAFETY: the allocation is not used after this.
        unsafe { ManuallyDrop::drop(&mut self.allocation) };
    }
}
