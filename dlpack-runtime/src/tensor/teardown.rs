//! Running the user's `Drop` inside a deleter: with no panic into C, and no unbounded recursion.

use super::export::Export;

/// Keeps a panic from unwinding into C. Without `std`, it aborts at the `extern "C"` boundary.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn contain_panic(work: impl FnOnce()) {
    #[cfg(feature = "std")]
    {
        use std::panic::{AssertUnwindSafe, catch_unwind};
        if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
            // The payload's own drop may panic too.
            core::mem::forget(catch_unwind(AssertUnwindSafe(move || drop(payload))));
        }
    }
    #[cfg(not(feature = "std"))]
    work();
}

/// Drops an export, which may own another. Without `std` there is nowhere to count the depth.
#[inline]
pub(super) fn drop_export(export: Export) {
    #[cfg(feature = "std")]
    {
        std::thread_local!(static EXPORTS: Chain = const { Chain::new() });
        Chain::drop_link(&EXPORTS, export);
    }
    #[cfg(not(feature = "std"))]
    drop(export);
}

#[cfg(feature = "std")]
pub(crate) use chain::Chain;

#[cfg(feature = "std")]
mod chain {
    use alloc::boxed::Box;
    use alloc::vec::Vec;
    use core::any::Any;
    use core::cell::{Cell, RefCell};
    use core::mem::{self, ManuallyDrop};
    use std::thread::LocalKey;

    use super::contain_panic;

    const MAX_DEPTH: usize = 16;

    /// The drops that one thread has open, each inside the last.
    ///
    /// A loop of `x = f(x)` can make a chain of tensors, each owning the last, too long to drop by
    /// recursion. So the drop at [`MAX_DEPTH`] runs all the deeper ones in turn.
    pub(crate) struct Chain {
        depth: Cell<usize>,
        /// Empty up to [`MAX_DEPTH`]. With no destructor, it also works while the thread exits.
        waiting: RefCell<ManuallyDrop<Vec<Box<dyn Any>>>>,
    }

    impl Chain {
        pub(crate) const fn new() -> Self {
            Self { depth: Cell::new(0), waiting: RefCell::new(ManuallyDrop::new(Vec::new())) }
        }

        /// Drops `link` on this thread, before the outermost such call returns. A panic does not escape.
        #[inline]
        pub(crate) fn drop_link<T: 'static>(chain: &'static LocalKey<Self>, link: T) {
            let depth = chain.with(|chain| chain.depth.get());
            if depth >= MAX_DEPTH {
                return Self::drop_deep(chain, Box::new(link));
            }
            chain.with(|chain| chain.depth.set(depth + 1));
            contain_panic(move || drop(link));
            chain.with(|chain| chain.depth.set(depth));
        }

        #[cold]
        fn drop_deep(chain: &'static LocalKey<Self>, link: Box<dyn Any>) {
            chain.with(|Self { depth, waiting }| {
                waiting.borrow_mut().push(link);
                if depth.replace(MAX_DEPTH + 1) != MAX_DEPTH {
                    return;
                }
                let take = || mem::take(&mut **waiting.borrow_mut());
                while let Some(links) = Some(take()).filter(|links| !links.is_empty()) {
                    links.into_iter().for_each(|link| contain_panic(|| drop(link)));
                }
                depth.set(MAX_DEPTH);
            });
        }
    }
}
