//! Counting drops, and so the runs of a deleter.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Counts the drops of its tokens. Clones share one count.
#[derive(Clone, Default)]
pub struct Drops(Arc<AtomicUsize>);

/// Adds one to its count when dropped.
#[derive(Default)]
pub struct Token(pub Drops);

impl Drops {
    pub fn token(&self) -> Token {
        Token(self.clone())
    }

    pub fn count(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }

    /// The same as [`count`](Self::count), for a variable that is itself named `count`.
    pub fn get(&self) -> usize {
        self.count()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Ordering::SeqCst);
    }
}
