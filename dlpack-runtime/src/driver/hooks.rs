//! The hooks through which one stream waits for another.

use crate::error::{Error, Remedy, error};
use crate::value::Stream;

/// Keeps the memory of a [`DeviceBuffer`](crate::DeviceBuffer) alive, and frees it when dropped.
///
/// Both methods are optional hooks. Without them the memory can be used only on its own stream.
pub trait DeviceOwner: Send + Sync + 'static {
    /// Makes work that is queued on `waiter` from now on wait for the work already queued on `ready`.
    ///
    /// # Errors
    ///
    /// By default, always: the owner has no hook.
    fn make_wait(&self, ready: Stream, waiter: Stream) -> Result<(), Error> {
        Err(no_wait_hook(ready, waiter))
    }

    /// Blocks until the work queued on `ready` is done, so that the host may read managed memory.
    ///
    /// # Errors
    ///
    /// By default, always: the owner has no hook.
    fn synchronize(&self, ready: Stream) -> Result<(), Error> {
        let _ = ready;
        Err(no_synchronize_hook())
    }
}

/// Owns nothing, for memory that is never freed.
impl DeviceOwner for () {}

fn no_wait_hook(ready: Stream, waiter: Stream) -> Error {
    let (ready, waiter) = (ready.as_raw(), waiter.as_raw());
    error!(
        Stream,
        remedy = Remedy::new("use the same stream").or_in_rust("implement `DeviceOwner::make_wait`, or for imported CUDA memory enable the feature `cudarc`"),
        "expected the stream {ready:p}, on which the data is ready, got {waiter:p}, and nothing can make it wait"
    )
}

const NO_SYNCHRONIZE_HOOK: &str = "nothing can wait for the device that uses this memory";

fn no_synchronize_hook() -> Error {
    let change = "implement `DeviceOwner::synchronize`, or for imported CUDA memory enable the feature `cudarc`";
    error!(Stream, remedy = Remedy::in_rust(change), "{NO_SYNCHRONIZE_HOOK}")
}

/// Whether [`DeviceOwner::synchronize`] failed only because the owner does not implement it.
pub(crate) fn lacks_synchronize(error: &Error) -> bool {
    error.cause() == NO_SYNCHRONIZE_HOOK
}
