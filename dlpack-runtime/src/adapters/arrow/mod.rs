//! The adapter for `arrow`.
