//! dlpack-benches
