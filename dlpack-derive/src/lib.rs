//! The macros of `dlpack-runtime`.
