//! dlpack-device-tests
