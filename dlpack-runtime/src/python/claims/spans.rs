//! A multiset of address ranges that finds an overlap in logarithmic time.

use alloc::boxed::Box;
use core::cmp::Ordering;

/// The addresses `start..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub(in crate::python) struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    #[inline]
    pub(super) fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// An AVL tree ordered by start, in which each node knows the highest end below it.
pub(super) struct Spans(Option<Box<Node>>);

struct Node {
    span: Span,
    /// The highest end in this subtree.
    reach: usize,
    left: Spans,
    right: Spans,
    /// Equal spans share a node, so importing one array many times does not deepen the tree.
    count: usize,
    height: u8,
}

impl Spans {
    pub(super) const EMPTY: Self = Self(None);

    #[inline]
    pub(super) fn overlaps(&self, span: Span) -> bool {
        let mut tree = self;
        while let Some(node) = &tree.0 {
            if node.reach <= span.start {
                return false;
            } else if node.span.start >= span.end {
                tree = &node.left;
            } else if node.span.end > span.start || node.left.reach() > span.start {
                // This node and all to its left start early enough, and one of them ends late
                // enough.
                return true;
            } else {
                tree = &node.right;
            }
        }
        false
    }

    pub(super) fn insert(&mut self, span: Span) {
        let Some(node) = &mut self.0 else {
            let (left, right) = (Self::EMPTY, Self::EMPTY);
            self.0 =
                Some(Box::new(Node { span, reach: span.end, left, right, count: 1, height: 1 }));
            return;
        };
        node.reach = node.reach.max(span.end);
        let side = match span.cmp(&node.span) {
            Ordering::Less => &mut node.left,
            Ordering::Equal => return node.count += 1,
            Ordering::Greater => &mut node.right,
        };
        let height = side.height();
        side.insert(span);
        // Only the lowest few levels ever grow.
        if side.height() != height {
            self.balance();
        }
    }

    /// Removes one occurrence of `span`, and says whether there was one.
    pub(super) fn remove(&mut self, span: Span) -> bool {
        let Some(node) = &mut self.0 else {
            return false;
        };
        let side = match span.cmp(&node.span) {
            Ordering::Less => &mut node.left,
            Ordering::Greater => &mut node.right,
            Ordering::Equal => {
                if node.count > 1 {
                    node.count -= 1;
                } else if let Some(next) = node.right.pop_first() {
                    (node.span, node.count) = (next.span, next.count);
                } else {
                    self.0 = node.left.0.take();
                }
                self.balance();
                return true;
            }
        };
        let before = (side.height(), side.reach());
        let found = side.remove(span);
        if (side.height(), side.reach()) != before {
            self.balance();
        }
        found
    }

    fn pop_first(&mut self) -> Option<Box<Node>> {
        let node = self.0.as_mut()?;
        if let Some(first) = node.left.pop_first() {
            self.balance();
            return Some(first);
        }
        let rest = node.right.0.take();
        core::mem::replace(&mut self.0, rest)
    }

    #[inline]
    fn reach(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.reach)
    }

    pub(super) fn height(&self) -> u8 {
        self.0.as_ref().map_or(0, |node| node.height)
    }

    /// How much taller the right side is than the left.
    fn lean(&self) -> i16 {
        self.0
            .as_ref()
            .map_or(0, |node| i16::from(node.right.height()) - i16::from(node.left.height()))
    }

    /// Restores the root's balance and summaries after one of its sides changed.
    fn balance(&mut self) {
        let lean = self.lean();
        let Some(node) = &mut self.0 else { return };
        if lean > 1 {
            if node.right.lean() < 0 {
                node.right.raise(Node::left, Node::right);
            }
            self.raise(Node::right, Node::left);
        } else if lean < -1 {
            if node.left.lean() > 0 {
                node.left.raise(Node::right, Node::left);
            }
            self.raise(Node::left, Node::right);
        } else {
            node.summarize();
        }
    }

    /// Rotates the root's child on `side` into the root.
    fn raise(&mut self, side: fn(&mut Node) -> &mut Spans, opposite: fn(&mut Node) -> &mut Spans) {
        let Some(root) = &mut self.0 else { return };
        let Some(mut other) = side(root).0.take() else { return };
        side(root).0 = opposite(&mut other).0.take();
        root.summarize();
        core::mem::swap(root, &mut other);
        opposite(root).0 = Some(other);
        root.summarize();
    }
}

impl Node {
    fn left(&mut self) -> &mut Spans {
        &mut self.left
    }

    fn right(&mut self) -> &mut Spans {
        &mut self.right
    }

    fn summarize(&mut self) {
        self.height = 1 + self.left.height().max(self.right.height());
        self.reach = self.span.end.max(self.left.reach()).max(self.right.reach());
    }
}
