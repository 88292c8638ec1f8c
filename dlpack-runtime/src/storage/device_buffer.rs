//! Memory on any device, which the host never reads.

use alloc::boxed::Box;
use core::ffi::c_void;
use core::fmt;
use core::marker::PhantomData;

use crate::driver::DeviceOwner;
use crate::error::Error;
use crate::ffi;
use crate::tensor::{Address, Descriptor, Lender, Link, Owner, Place, Region};
use crate::value::{Device, Element, ElementType, Layout, Stream};

/// Elements on any device. It has no `Deref`, so safe code cannot read them as a host slice.
///
/// It adopts a tensor's memory with no copy, and keeps its device, its stream and its read-only flag.
///
/// ```
/// use dlpack_runtime::{Buffer, Device, DeviceBuffer, FromDlpack, IntoDlpack, Stream};
///
/// # let pointer = std::ptr::without_provenance_mut::<f32>(0x1000);
/// // SAFETY: `pointer` is 256 floats on the first GPU, which are never freed and nothing else uses.
/// let buffer = unsafe {
///     DeviceBuffer::from_raw_parts(pointer, 256, Device::cuda(0), Stream::LEGACY_DEFAULT, ())
/// };
/// let tensor = buffer.into_dlpack()?;
/// assert_eq!((tensor.device(), tensor.shape()), (Device::cuda(0), &[256][..]));
/// assert!(Buffer::<f32>::from_dlpack(tensor).is_err());
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct DeviceBuffer<T> {
    raw: RawDeviceBuffer,
    element: PhantomData<T>,
}

/// `owner` covers `place`, as exclusive if `writable`.
struct RawDeviceBuffer {
    place: Place,
    writable: bool,
    owner: Owner,
}

// SAFETY: the buffer never reads through its pointer, and an `Owner` is `Send`.
unsafe impl Send for RawDeviceBuffer {}
// SAFETY: as for `Send`; an `Owner` is `Sync` too.
unsafe impl Sync for RawDeviceBuffer {}

impl Descriptor {
    /// The whole span as a run of `T`s on its device, and whether that may be written.
    #[inline]
    pub(crate) fn device_span<T: Element>(&self, as_bytes: bool) -> Result<(Place, bool), Error> {
        let item = ElementType::of::<T>();
        self.span_len(&item, as_bytes)?;
        let device = self.device();
        // The buffer can be exported with another layout or dtype, and imported as a host slice.
        let reaches_host = device.is_host() || device.is_managed();
        // On a GPU too, safe code could store a 2 for their owner to download.
        let hides_bools = self.dtype().code() == ffi::kDLBool && as_bytes;
        let writable =
            !(self.is_read_only() || hides_bools || (reaches_host && self.layout().has_gaps()));
        let place = Place {
            start: self.start(),
            bytes: self.span_bytes(),
            device,
            stream: self.stream(),
            is_slice: false,
        };
        Ok((place, writable))
    }
}

impl<T: Element> DeviceBuffer<T> {
    /// Wraps `len` writable elements at `pointer`, which `owner` keeps alive.
    ///
    /// # Safety
    ///
    /// - `pointer` is an address on `device`, or its opaque handle, with `len` initialised elements.
    /// - They stay valid until `owner` is dropped, and until then nothing else uses them, apart from
    ///   work that is already queued on `stream`. On the host there is no such work.
    /// - `stream` lasts until then too, which one that other memory reports need not.
    /// - The owner's hooks do what they say when they return `Ok`.
    /// - The owner keeps alive all that its `Drop` uses. Inside the drop of another tensor, it may be
    ///   dropped after the buffer's own drop has returned, and so after the fields beside the buffer.
    pub unsafe fn from_raw_parts(
        pointer: *mut T,
        len: usize,
        device: Device,
        stream: Stream,
        owner: impl DeviceOwner,
    ) -> Self {
        let place = Place {
            start: Address::at(pointer.cast()),
            bytes: len * size_of::<T>(),
            device,
            stream,
            is_slice: false,
        };
        let owner = Owner::custom(Box::new(owner));
        Self { raw: RawDeviceBuffer { place, writable: true, owner }, element: PhantomData }
    }

    /// Makes the data ready on `stream`, by having it wait for the buffer's current stream.
    ///
    /// # Errors
    ///
    /// If the two streams differ and the memory has no [hook](DeviceOwner), or the hook fails.
    pub fn move_to_stream(&mut self, stream: Stream) -> Result<(), Error> {
        let scalars = Layout::row_major(&[(self.len() * T::AXES.scalars()) as i64])?;
        let view = self.region().lay_out(T::DTYPE, None, scalars, 0)?.into_view();
        self.raw.place.stream = view.hand_to(stream)?;
        Ok(())
    }

    /// # Safety
    ///
    /// `place` holds `T`s, and `owner` covers it, as exclusive if `writable`.
    #[inline]
    pub(crate) unsafe fn from_place(place: Place, writable: bool, owner: Owner) -> Self {
        Self { raw: RawDeviceBuffer { place, writable, owner }, element: PhantomData }
    }

    #[inline]
    pub(crate) fn region(&self) -> Region<'_> {
        // SAFETY: the buffer's promise is the region's, and writing takes `&mut self`.
        unsafe {
            Region::new(
                self.raw.place,
                ElementType::of::<T>(),
                false,
                Link::Shared(&self.raw.owner),
            )
        }
    }

    #[inline]
    pub(crate) fn region_mut(&mut self) -> Region<'_> {
        // SAFETY: the buffer's promise is the region's, and it holds for as long as the owner lives.
        unsafe {
            Region::new(
                self.raw.place,
                ElementType::of::<T>(),
                self.raw.writable,
                Link::Exclusive(&mut self.raw),
            )
        }
    }

    /// Where the elements are, and the owner that covers them.
    #[inline]
    pub(super) fn parts(&self) -> (Place, &Owner) {
        (self.raw.place, &self.raw.owner)
    }

    /// Moves the owner out, and leaves the buffer empty.
    pub(crate) fn vacate(&mut self) -> Owner {
        self.raw.vacate()
    }
}

impl<T> DeviceBuffer<T> {
    /// The number of elements, from the lowest to the highest.
    pub fn len(&self) -> usize {
        self.raw.place.bytes / size_of::<T>()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.raw.place.bytes == 0
    }

    /// Where the memory is.
    pub fn device(&self) -> Device {
        self.raw.place.device
    }

    /// The stream on which the data is ready.
    pub fn stream(&self) -> Stream {
        self.raw.place.stream
    }

    /// Whether writing to the memory is forbidden.
    pub fn is_read_only(&self) -> bool {
        !self.raw.writable
    }

    /// The device address of the lowest element, or the opaque handle.
    ///
    /// To write, take the address from [`as_dlpack_mut`](crate::AsDlpackMut::as_dlpack_mut), which checks
    /// the read-only flag and that no other argument aliases the memory.
    pub fn data_ptr(&self) -> *mut c_void {
        self.raw.place.start.base.cast()
    }

    /// The distance from an opaque handle to the lowest element. It is 0 on the host, CUDA and ROCm.
    pub fn byte_offset(&self) -> u64 {
        self.raw.place.start.offset
    }
}

impl Lender for RawDeviceBuffer {
    fn owner(&self) -> &Owner {
        &self.owner
    }

    fn vacate(&mut self) -> Owner {
        (self.place.start, self.place.bytes) = (Address::NULL, 0);
        self.owner.take()
    }
}

impl<T> fmt::Debug for DeviceBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceBuffer")
            .field("len", &self.len())
            .field("device", &self.device())
            .field("stream", &self.stream())
            .field("read_only", &self.is_read_only())
            .finish_non_exhaustive()
    }
}
