//! Tensors that are lent to a cudarc stream, and ordered with their own stream both ways.

use alloc::sync::Arc;
use core::fmt;
use core::marker::PhantomData;

use bytemuck::Pod;
use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{
    CudaStream, DevicePtr, DevicePtrMut, DeviceSlice, LaunchArgs, PushKernelArg, SyncOnDrop,
};

use super::{CUDARC, device_of};
use crate::driver::{DeviceOwner, Driver};
use crate::error::{Error, Remedy, error};
use crate::tensor::{Descriptor, Owner, TensorView, TensorViewMut};
use crate::value::{Element, ElementType, Stream};

/// A contiguous CUDA tensor that work on one stream may read.
///
/// That stream waits for the tensor's own, and when the argument drops, the tensor's waits for it. Neither
/// wait blocks the host. Launch kernels on that stream only, and drop the argument after the launch.
///
/// It also serves in cudarc's safe operations, such as `clone_dtoh`. Unless they, the argument and the
/// tensor are all on one stream, those block until they are done.
///
/// Pass a `CudaSlice` that you still own to cudarc directly. An argument that borrows one always blocks,
/// in those operations and when it drops, because cudarc cannot track its work. So does one over managed
/// memory, if the stream's device is not the one that the tensor names.
pub struct KernelArg<'a, T> {
    lease: Lease<'a>,
    borrow: PhantomData<&'a [T]>,
}

/// A contiguous CUDA tensor that work on one stream may write. Otherwise it is like [`KernelArg`].
///
/// ```no_run
/// use cudarc::driver::{CudaContext, CudaFunction, LaunchConfig, PushKernelArg};
/// use dlpack_runtime::cudarc::KernelArgMut;
/// use dlpack_runtime::{AsDlpackMut, DeviceBuffer};
///
/// fn double(x: &mut DeviceBuffer<f32>, kernel: &CudaFunction) -> Result<(), Box<dyn std::error::Error>> {
///     let stream = CudaContext::new(0)?.default_stream();
///     let len = u32::try_from(x.len())?;
///     let mut x = KernelArgMut::<f32>::new(x.as_dlpack_mut()?, &stream)?;
///     let mut launch = stream.launch_builder(kernel);
///     launch.arg(&mut x).arg(&len);
///     // SAFETY: the kernel takes a pointer and a length, and stays inside them.
///     unsafe { launch.launch(LaunchConfig::for_num_elems(len)) }?;
///     Ok(())
/// }
/// ```
pub struct KernelArgMut<'a, T> {
    lease: Lease<'a>,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Element> KernelArg<'a, T> {
    /// Lends a tensor of any rank to `stream`.
    ///
    /// # Errors
    ///
    /// If the tensor is not on the stream's device, is not contiguous and row-major, is not made of
    /// aligned `T`s, or the driver fails.
    pub fn new(tensor: TensorView<'a>, stream: &'a Arc<CudaStream>) -> Result<Self, Error> {
        let lease =
            Lease::new(tensor.descriptor(), tensor.owner(), &ElementType::of::<T>(), stream)?;
        Ok(Self { lease, borrow: PhantomData })
    }
}

impl<'a, T: Element> KernelArgMut<'a, T> {
    /// Lends a tensor of any rank to `stream`.
    ///
    /// # Errors
    ///
    /// As for [`KernelArg::new`].
    pub fn new(tensor: TensorViewMut<'a>, stream: &'a Arc<CudaStream>) -> Result<Self, Error> {
        let item = ElementType::of::<T>();
        tensor.descriptor().check_writable_as(&item)?;
        Ok(Self {
            lease: Lease::new(tensor.descriptor(), tensor.view().owner(), &item, stream)
                .map_err(|error| error.written(true))?,
            borrow: PhantomData,
        })
    }
}

/// The elements of a tensor that is borrowed for `'a`, while `stream` may work on them.
struct Lease<'a> {
    pointer: CUdeviceptr,
    len: usize,
    driver: Driver,
    home: Stream,
    stream: &'a Arc<CudaStream>,
    /// The memory goes back to cudarc or to another device, so the work on it must be done by then.
    must_finish: bool,
}

impl<'a> Lease<'a> {
    fn new(
        tensor: &Descriptor,
        owner: Option<&Owner>,
        item: &ElementType,
        stream: &'a Arc<CudaStream>,
    ) -> Result<Self, Error> {
        let (expected, got) = (device_of(stream.context())?, tensor.device());
        let Some(driver) = Driver::of(got).filter(|_| got == expected || got.is_managed()) else {
            return Err(error!(
                Device,
                remedy = Remedy::new("move it there").if_written(Remedy::new("allocate it there")),
                "expected a tensor on {expected}, where the stream is, got one on {got}"
            ));
        };
        if tensor.is_on_host() {
            return Err(error!(
                Device,
                remedy = Remedy::in_rust("call `move_to_stream` first, or use `DeviceBuffer`"),
                "expected memory that the host is not using, got {got} that was synchronised"
            ));
        }
        if !tensor.layout().is_row_major() {
            return Err(tensor.layout_error(
                "a contiguous row-major tensor",
                Remedy::CONTIGUOUS.or_in_rust("lend the `DeviceBuffer` of a type with strides"),
            ));
        }
        let len = tensor.span_len(item, false)?;
        // Managed memory serves every device, but a default stream's handle means another stream on each.
        let is_remote = got.id() != expected.id();
        if is_remote {
            driver.synchronize(tensor.stream())?;
        } else if !is_same(tensor.stream(), stream) {
            driver.make_wait(tensor.stream(), handle(stream))?;
        }
        let pointer = tensor.start().base.expose_provenance() as CUdeviceptr;
        let must_finish = is_remote || owner.is_some_and(|owner| core::ptr::eq(owner, &CUDARC));
        Ok(Self { pointer, len, driver, home: tensor.stream(), stream, must_finish })
    }

    /// Orders one safe operation. It cannot count on `drop`, which safe code may skip.
    fn for_operation<'b>(&self, stream: &'b CudaStream) -> (CUdeviceptr, SyncOnDrop<'b>) {
        if *stream != **self.stream {
            stream.context().record_err(stream.join(self.stream));
        } else if is_same(self.home, stream) && !self.must_finish {
            return (self.pointer, SyncOnDrop::Sync(None));
        }
        (self.pointer, SyncOnDrop::sync_stream(stream))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let is_ordered = !self.must_finish
            && (is_same(self.home, self.stream)
                || self.driver.make_wait(handle(self.stream), self.home).is_ok());
        if !is_ordered {
            // Blocking orders the work too. If that fails, cudarc's next call reports it.
            self.stream.context().record_err(self.stream.synchronize());
        }
    }
}

/// For use while `stream` is borrowed.
fn handle(stream: &CudaStream) -> Stream {
    // SAFETY: it is a live stream of its device, and no caller keeps the value.
    unsafe { Stream::from_raw(stream.cu_stream().cast()) }
}

/// Two per-thread defaults may be those of different threads.
fn is_same(home: Stream, stream: &CudaStream) -> bool {
    home == handle(stream) && home != Stream::PER_THREAD_DEFAULT
}

macro_rules! readable {
    ($($Arg:ident),*) => {$(
        impl<T> DeviceSlice<T> for $Arg<'_, T> {
            fn len(&self) -> usize {
                self.lease.len
            }

            fn stream(&self) -> &Arc<CudaStream> {
                self.lease.stream
            }
        }

        /// Not for `bool`, whose bytes on the device were never checked.
        impl<T: Pod> DevicePtr<T> for $Arg<'_, T> {
            fn device_ptr<'b>(&'b self, stream: &'b CudaStream) -> (CUdeviceptr, SyncOnDrop<'b>) {
                self.lease.for_operation(stream)
            }
        }

        impl<T> fmt::Debug for $Arg<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($Arg)).field("len", &self.lease.len).finish_non_exhaustive()
            }
        }

        // SAFETY: the kernel gets the device pointer, which stays in place while the launch borrows it.
        unsafe impl<'l, T> PushKernelArg<&'l $Arg<'_, T>> for LaunchArgs<'l> {
            fn arg(&mut self, argument: &'l $Arg<'_, T>) -> &mut Self {
                self.arg(&argument.lease.pointer)
            }
        }
    )*};
}

readable!(KernelArg, KernelArgMut);

impl<T> DevicePtrMut<T> for KernelArgMut<'_, T> {
    fn device_ptr_mut<'b>(&'b mut self, stream: &'b CudaStream) -> (CUdeviceptr, SyncOnDrop<'b>) {
        self.lease.for_operation(stream)
    }
}

// SAFETY: as for a shared argument.
unsafe impl<'l, T> PushKernelArg<&'l mut KernelArgMut<'_, T>> for LaunchArgs<'l> {
    fn arg(&mut self, argument: &'l mut KernelArgMut<'_, T>) -> &mut Self {
        self.arg(&argument.lease.pointer)
    }
}
