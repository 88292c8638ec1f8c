//! cudarc's allocations and their views as storage.

use cudarc::driver::sys::{CUdeviceptr, CUmemAttach_flags};
use cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DriverError,
    UnifiedSlice,
};

use super::{CUDARC, device_of};
use crate::convert::Container;
use crate::convert::export::{Metadata, Storage, exports};
use crate::driver::{DeviceOwner, Driver, Fence};
use crate::error::{Error, Rejected, Remedy, error};
use crate::ffi;
use crate::signature::{Access, Signature};
use crate::storage::DeviceBuffer;
use crate::tensor::{Address, Link, Loan, Place, Region};
use crate::value::{Device, Element, ElementType, Stream};

/// Where the memory is, once its own stream waits for the writes that cudarc has tracked on others.
fn place_to_read<T>(memory: &impl DevicePtr<T>) -> Result<Place, Error> {
    let (pointer, _) = memory.device_ptr(memory.stream());
    place(pointer, memory.num_bytes(), memory.stream())
}

/// Likewise, once it waits for the reads too.
fn place_to_write<T>(memory: &mut impl DevicePtrMut<T>) -> Result<Place, Error> {
    let stream = memory.stream().clone();
    let (pointer, _) = memory.device_ptr_mut(&stream);
    place(pointer, memory.num_bytes(), &stream)
}

fn place(pointer: CUdeviceptr, bytes: usize, stream: &CudaStream) -> Result<Place, Error> {
    let device = device_of(stream.context())?;
    // cudarc keeps a failed wait in the context.
    stream.context().check_err().map_err(|DriverError(code)| {
        error!(Stream, "the CUDA driver could not order the work on {device}: {code:?}")
    })?;
    Ok(Place {
        start: Address::at(core::ptr::with_exposed_provenance_mut(pointer as usize)),
        bytes,
        device,
        // SAFETY: cudarc's memory holds its stream for as long as it lives.
        stream: unsafe { Stream::lent(stream.cu_stream().cast()) },
        is_slice: false,
    })
}

/// # Safety
///
/// `memory` is cudarc's own device memory, whose `DevicePtr` tells the truth.
unsafe fn region<T: Element>(memory: &impl DevicePtr<T>) -> Result<Region<'_>, Error> {
    let place = place_to_read(memory)?;
    // SAFETY: the borrow keeps the memory alive, earlier writes precede its stream, and new ones take
    // `&mut`.
    Ok(unsafe { Region::new(place, ElementType::of::<T>(), false, Link::Shared(&CUDARC)) })
}

/// # Safety
///
/// As for [`region`].
unsafe fn region_mut<T: Element>(memory: &mut impl DevicePtrMut<T>) -> Result<Region<'_>, Error> {
    let place = place_to_write(memory)?;
    // SAFETY: the borrow is exclusive, and all earlier work on the memory precedes its stream.
    Ok(unsafe { Region::new(place, ElementType::of::<T>(), true, Link::Shared(&CUDARC)) })
}

macro_rules! device_storage {
    ($($type:ty: $access:ident $(, $region_mut:ident)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Element> Storage for $type {
            const SIGNATURE: &'static Signature = &Signature { host_only: false, ..Signature::flat::<T>(Access::$access) };

            fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                // SAFETY: the type is one of cudarc's own.
                outer.lay_out(unsafe { region(self) }?)
            }

            $(fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                // SAFETY: the type is one of cudarc's own.
                outer.lay_out(unsafe { $region_mut(self) }?)
            })?
        }
    )*};
}

device_storage! {
    CudaSlice<T>: Writable, region_mut;
    CudaViewMut<'_, T>: Writable, region_mut;
    CudaView<'_, T>: ReadOnly;
}

exports!([T: Element] CudaSlice<T>, "CudaSlice": IntoDlpack, AsDlpack, AsDlpackMut);
exports!([T: Element] CudaViewMut<'_, T>, "CudaViewMut": AsDlpack, AsDlpackMut);
exports!([T: Element] CudaView<'_, T>, "CudaView": AsDlpack);

/// # Safety
///
/// `allocation` is one of cudarc's own, which owns memory of this `kind`.
unsafe fn into_buffer<T: Element, A: DevicePtrMut<T> + Send + Sync + 'static>(
    mut allocation: A,
    kind: ffi::DLDeviceType,
) -> Result<DeviceBuffer<T>, Rejected<A>> {
    let Place { start, device, stream, .. } = match place_to_write(&mut allocation) {
        Ok(place) => place,
        Err(error) => return Err(Rejected::new(error, allocation)),
    };
    let home = Device::new(kind, device.id());
    // DLPack gives managed memory the id 0, so nothing tells a consumer which device's stream has the
    // work. On any other it must be done.
    let device = if home.is_managed() { Device::new(kind, 0) } else { home };
    if let Some(Err(error)) =
        Driver::of(home).filter(|_| device != home).map(|driver| driver.synchronize(stream))
    {
        return Err(Rejected::new(error, allocation));
    }
    let len = allocation.len();
    let owner = Fence::new(home, stream, allocation);
    // SAFETY: the fence has the only handle to the allocation, all earlier work on it precedes `stream`,
    // and the hooks are the driver's.
    Ok(unsafe { DeviceBuffer::from_raw_parts(start.base.cast(), len, device, stream, owner) })
}

/// Takes over the allocation, with no copy. It must be in its device's primary context.
impl<T: Element + 'static> TryFrom<CudaSlice<T>> for DeviceBuffer<T> {
    type Error = Rejected<CudaSlice<T>>;

    fn try_from(allocation: CudaSlice<T>) -> Result<Self, Self::Error> {
        // SAFETY: a `CudaSlice` owns device memory.
        unsafe { into_buffer(allocation, ffi::kDLCUDA) }
    }
}

/// Takes over the allocation as `cuda_managed` memory, with no copy. It must be attached globally.
/// Its device's id is 0, as DLPack asks. If it was allocated on another, this waits for its work.
impl<T: Element + 'static> TryFrom<UnifiedSlice<T>> for DeviceBuffer<T> {
    type Error = Rejected<UnifiedSlice<T>>;

    fn try_from(allocation: UnifiedSlice<T>) -> Result<Self, Self::Error> {
        match allocation.attach_mode() {
            // SAFETY: a `UnifiedSlice` owns managed memory.
            CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL => unsafe {
                into_buffer(allocation, ffi::kDLCUDAManaged)
            },
            mode => {
                let error = error!(
                    Device,
                    remedy = Remedy::in_rust("attach it with `CU_MEM_ATTACH_GLOBAL`"),
                    "expected managed memory that every stream may use, got {mode:?}"
                );
                Err(Rejected::new(error, allocation))
            }
        }
    }
}

impl<T> Container for CudaSlice<T> {}
impl<T> Container for CudaView<'_, T> {}
impl<T> Container for CudaViewMut<'_, T> {}
