//! The adapter for `image`.
