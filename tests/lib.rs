//! dlpack-tests
