//! The rules between claims: any number of shared ones on an address, or one exclusive one.

use super::spans::{Span, Spans};

/// More than the tensor arguments of most functions, and few enough to scan.
const RECENT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) span: Span,
    pub(super) exclusive: bool,
}

/// Every live claim. Equal claims are interchangeable, so they are found by value.
pub(in crate::python) struct Table {
    /// Most claims end with the call that took them. They start here, and never touch a tree.
    recent: [Entry; RECENT],
    len: usize,
    shared: Spans,
    exclusive: Spans,
}

impl Table {
    pub(super) const fn new() -> Self {
        let unused = Entry { span: Span { start: 0, end: 0 }, exclusive: false };
        Self { recent: [unused; RECENT], len: 0, shared: Spans::EMPTY, exclusive: Spans::EMPTY }
    }

    /// Takes a shared claim, unless an exclusive one overlaps it.
    #[inline]
    pub(super) fn share(&mut self, span: Span) -> bool {
        let free = !self.recent().any(|entry| entry.exclusive && entry.span.overlaps(span))
            && !self.exclusive.overlaps(span);
        if free {
            self.insert(Entry { span, exclusive: false });
        }
        free
    }

    /// Makes exclusive a claim that `share` gave, unless another claim overlaps it.
    #[inline]
    pub(super) fn upgrade(&mut self, span: Span) -> bool {
        let shared = Entry { span, exclusive: false };
        // Usually it is the last claim that was taken, and can change where it is.
        if let Some((last, others)) = self.recent[..self.len].split_last_mut() {
            if *last == shared {
                last.exclusive = !others.iter().any(|entry| entry.span.overlaps(span))
                    && !self.shared.overlaps(span);
                return last.exclusive;
            }
        }
        if !self.remove(shared) {
            return false;
        }
        // No exclusive claim overlaps: `share` saw none, and the shared claim has kept them out.
        let alone =
            !self.recent().any(|entry| entry.span.overlaps(span)) && !self.shared.overlaps(span);
        self.insert(Entry { span, exclusive: alone });
        alone
    }

    /// Records a claim without looking for conflicts.
    #[inline]
    pub(super) fn insert(&mut self, entry: Entry) {
        if self.len >= RECENT {
            self.settle();
        }
        self.recent[self.len] = entry;
        self.len += 1;
    }

    /// Ends a claim, and says whether there was one.
    #[inline]
    pub(super) fn remove(&mut self, entry: Entry) -> bool {
        let Some(index) = self.recent().rposition(|recent| *recent == entry) else {
            return self.tree(entry).remove(entry.span);
        };
        self.len -= 1;
        if index != self.len {
            self.recent[index] = self.recent[self.len];
        }
        true
    }

    #[inline]
    fn recent(&self) -> core::slice::Iter<'_, Entry> {
        self.recent[..self.len].iter()
    }

    fn tree(&mut self, entry: Entry) -> &mut Spans {
        if entry.exclusive { &mut self.exclusive } else { &mut self.shared }
    }

    #[cold]
    fn settle(&mut self) {
        for entry in self.recent {
            self.tree(entry).insert(entry.span);
        }
        self.len = 0;
    }
}
