//! Tensors on every kind of device, from a producer written here. A read of device memory would crash.

mod codes;
mod host_access;
mod slices;
mod streams;

use dlpack_runtime::{Device, DeviceBuffer, FromDlpack, IntoDlpack};

/// A matrix in any layout, on any device.
#[derive(Debug, IntoDlpack, FromDlpack)]
struct Field {
    #[dlpack(data)]
    values: DeviceBuffer<f32>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [isize; 2],
    #[dlpack(offset)]
    offset: usize,
    #[dlpack(device)]
    device: Device,
}
