//! Running the user's `Drop` inside a deleter: with no panic into C, and no unbounded recursion.

/// Runs the drop of something that may own another tensor, before the outermost such call returns.
///
/// Without `std` there is nowhere to count the depth, and a panic aborts at the `extern "C"` boundary.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn run(drop: impl FnOnce() + 'static) {
    #[cfg(feature = "std")]
    DropQueue::run(&queue::OWNERS, drop);
    #[cfg(not(feature = "std"))]
    drop();
}

#[cfg(feature = "std")]
pub(crate) use queue::DropQueue;

#[cfg(feature = "std")]
mod queue {
    use alloc::boxed::Box;
    use alloc::vec::Vec;
    use core::cell::{Cell, RefCell};
    use core::mem::{self, ManuallyDrop};
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::thread::LocalKey;

    use crate::error::out_of_line;

    const MAX_DEPTH: usize = 16;

    std::thread_local!(pub(super) static OWNERS: DropQueue = const { DropQueue::new() });

    type Deferred = Box<dyn FnOnce()>;

    /// The drops that one thread has open, each inside the last.
    ///
    /// A loop of `x = f(x)` can make a chain of tensors, each owning the last, too long to drop by
    /// recursion. So the drop at [`MAX_DEPTH`] runs all the deeper ones in turn.
    pub(crate) struct DropQueue {
        depth: Cell<usize>,
        /// Empty up to [`MAX_DEPTH`]. With no destructor, it also works while the thread exits.
        waiting: RefCell<ManuallyDrop<Vec<Deferred>>>,
    }

    impl DropQueue {
        pub(crate) const fn new() -> Self {
            Self { depth: Cell::new(0), waiting: RefCell::new(ManuallyDrop::new(Vec::new())) }
        }

        /// Runs `drop` on this thread, before the outermost such call returns. A panic does not escape.
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub(crate) fn run(queue: &'static LocalKey<Self>, drop: impl FnOnce() + 'static) {
            let depth = queue.with(|queue| queue.depth.get());
            if depth >= MAX_DEPTH {
                return out_of_line(move || Self::defer(queue, Box::new(drop)));
            }
            queue.with(|queue| queue.depth.set(depth + 1));
            contain_panic(drop);
            queue.with(|queue| queue.depth.set(queue.depth.get() - 1));
        }

        /// It contains every panic.
        fn defer(queue: &'static LocalKey<Self>, drop: Deferred) {
            queue.with(|Self { depth, waiting }| {
                waiting.borrow_mut().push(drop);
                if depth.replace(MAX_DEPTH + 1) != MAX_DEPTH {
                    return;
                }
                let take = || mem::take(&mut **waiting.borrow_mut());
                while let Some(drops) = Some(take()).filter(|drops| !drops.is_empty()) {
                    drops.into_iter().for_each(contain_panic);
                }
                depth.set(MAX_DEPTH);
            });
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn contain_panic(work: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
            // The payload's own drop may panic too.
            mem::forget(catch_unwind(AssertUnwindSafe(move || drop(payload))));
        }
    }
}
