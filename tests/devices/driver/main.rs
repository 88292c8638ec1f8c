//! The cudarc adapter, and cudarc itself, against the mock driver in `mock/libcuda.c`.

mod allocations;
mod arguments;
mod hooks;
mod library;
mod managed;
mod mock;
mod slices;
