//! dlpack-examples
