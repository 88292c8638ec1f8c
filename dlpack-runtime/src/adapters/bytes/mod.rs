//! The adapter for `bytes`.
