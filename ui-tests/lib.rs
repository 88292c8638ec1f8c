//! dlpack-ui-tests
