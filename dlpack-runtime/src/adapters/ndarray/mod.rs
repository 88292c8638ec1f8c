//! The adapter for `ndarray`.
