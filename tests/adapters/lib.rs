//! dlpack-adapter-tests
