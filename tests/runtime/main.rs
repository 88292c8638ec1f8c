//! The runtime, used from outside.
