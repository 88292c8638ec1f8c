//! dlpack-test-extension
