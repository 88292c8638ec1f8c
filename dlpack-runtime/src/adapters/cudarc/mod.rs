//! The adapter for `cudarc`.
