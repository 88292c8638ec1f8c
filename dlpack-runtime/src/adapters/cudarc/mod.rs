//! The adapter for `cudarc`: CUDA allocations out, and any CUDA tensor as a kernel argument.
//!
//! - A `CudaSlice` is a tensor of one axis, and can be a `data` field. It is ready on its own stream.
//! - A `CudaView` and a `CudaViewMut` lend themselves as views.
//! - A `CudaSlice` or a `UnifiedSlice` becomes a [`DeviceBuffer`](crate::DeviceBuffer) by `try_from`.
//! - [`KernelArg`] and [`KernelArgMut`] lend a tensor to a stream.
//!
//! The feature also gives adopted CUDA memory its [stream hooks](crate::DeviceOwner). It builds with no
//! CUDA installed, and loads the driver on first use unless you choose cudarc's linking features.
//!
//! ```no_run
//! use cudarc::driver::CudaContext;
//! use dlpack_runtime::IntoDlpack;
//! use dlpack_runtime::cudarc::KernelArg;
//!
//! let stream = CudaContext::new(0)?.default_stream();
//! let tensor = stream.clone_htod(&[1.0_f32, 2.0])?.into_dlpack()?;
//!
//! let argument = KernelArg::<f32>::new(tensor.view(), &stream)?;
//! assert_eq!(stream.clone_dtoh(&argument)?, [1.0, 2.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allocations;
mod arguments;

pub use arguments::{KernelArg, KernelArgMut};
use cudarc::driver::CudaContext;

use crate::error::{Error, Remedy, error};
use crate::tensor::Owner;
use crate::value::Device;

/// Stands as the owner in a view of a cudarc allocation. When the view ends cudarc has the memory back, and
/// orders its next use by events of its own, which know nothing of work that went through the view.
static CUDARC: Owner = Owner::NONE;

/// The device of a context. DLPack names only a device, which stands for its primary context.
fn device_of(context: &CudaContext) -> Result<Device, Error> {
    let device = Device::cuda(context.ordinal() as i32);
    if context.is_primary() {
        return Ok(device);
    }
    Err(error!(
        Device,
        remedy = Remedy::in_rust("use `CudaContext::new`"),
        "expected the primary context of {device}, in which other libraries work, got another"
    ))
}
