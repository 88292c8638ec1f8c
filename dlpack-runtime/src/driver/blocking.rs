//! What a thread gives up while a drop waits for a device.
//!
//! A deleter has no caller that could release a lock for it. So a layer above, which knows of such a
//! lock, registers here how to do without it.

use std::sync::OnceLock;

/// Calls its argument once, on this thread. The argument uses only the driver.
type Unlocked = fn(&mut (dyn FnMut() + Send));

static UNLOCKED: OnceLock<Unlocked> = OnceLock::new();

/// Has every later wait of a drop run inside `unlocked`. The first call decides.
pub(crate) fn wait_inside(unlocked: Unlocked) {
    let _ = UNLOCKED.set(unlocked);
}

/// Runs `wait`, and tells whether it succeeded.
pub(super) fn wait(wait: impl Fn() -> bool + Sync) -> bool {
    let Some(unlocked) = UNLOCKED.get() else { return wait() };
    let mut succeeded = false;
    unlocked(&mut || succeeded = wait());
    succeeded
}
