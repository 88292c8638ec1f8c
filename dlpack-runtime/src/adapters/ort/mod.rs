//! The adapter for `ort`.
