//! The adapter for `nalgebra`.
