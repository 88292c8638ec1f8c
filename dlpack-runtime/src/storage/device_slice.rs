//! Borrowed memory on any device, which the host never reads.

use core::marker::PhantomData;
use core::{fmt, mem};

use super::DeviceBuffer;
use crate::error::{Error, error};
use crate::tensor::{Address, Descriptor, Link, Owner, Place, Region, TensorView, TensorViewMut};
use crate::value::{Device, Element, ElementType, Stream};

/// Elements on any device, the host included, that are borrowed to be read. It has no `Deref`.
///
/// It is to a [`DeviceBuffer`] what `&[T]` is to a [`Buffer`](crate::Buffer), and keeps the memory's
/// device, its stream and its hook. It comes from a slice or a `DeviceBuffer` by `From`, from a
/// [`TensorView`] by [`FromDlpack`](crate::FromDlpack), or from a pointer.
///
/// ```
/// use dlpack_runtime::{AsDlpack, Device, DeviceSlice, FromDlpack};
///
/// let samples = vec![1.0_f32, 2.0];
/// let slice = DeviceSlice::<f32>::from_dlpack(samples.as_dlpack()?)?;
/// assert_eq!((slice.as_ptr(), slice.len(), slice.device()), (samples.as_ptr(), 2, Device::CPU));
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct DeviceSlice<'a, T> {
    /// It holds `T`s, and is frozen for `'a`.
    raw: RawSlice<'a>,
    borrow: PhantomData<&'a [T]>,
}

/// Elements on any device that are borrowed to be written. Otherwise it is like [`DeviceSlice`].
///
/// It comes from a mutable slice by `From`, from a [`DeviceBuffer`] by `TryFrom`, from a
/// [`TensorViewMut`] by [`FromDlpack`](crate::FromDlpack), or from a pointer.
///
/// ```
/// use dlpack_runtime::DeviceSliceMut;
///
/// let mut samples = [1.0_f32, 2.0];
/// let address = samples.as_mut_ptr();
/// let mut slice = DeviceSliceMut::from(&mut samples[..]);
/// assert_eq!((slice.as_mut_ptr(), slice.len()), (address, 2));
/// ```
pub struct DeviceSliceMut<'a, T> {
    /// It holds `T`s and is exclusive for `'a`. Its claim has been upgraded.
    raw: RawSlice<'a>,
    borrow: PhantomData<&'a mut [T]>,
}

/// A borrow for `'a` covers `place`, whose claim and hook, if it has any, are `owner`'s.
#[derive(Clone, Copy)]
struct RawSlice<'a> {
    place: Place,
    /// The lender may read it on the host. A borrow cannot hand managed memory back to its device,
    /// whose work could outlast it.
    on_host: bool,
    owner: Option<&'a Owner>,
}

// SAFETY: a slice never reads through its pointer, and an `Owner` is `Sync`.
unsafe impl Send for RawSlice<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for RawSlice<'_> {}

impl<'a> RawSlice<'a> {
    #[inline]
    fn new(place: Place, owner: Option<&'a Owner>) -> Self {
        Self { place, on_host: place.device.is_host(), owner }
    }

    #[inline]
    fn at<T>(pointer: *const T, len: usize, device: Device, stream: Stream) -> Self {
        let (start, bytes) = (Address::at(pointer.cast_mut().cast()), len * size_of::<T>());
        Self::new(Place { start, bytes, device, stream: stream.borrowed(), is_slice: false }, None)
    }

    /// # Safety
    ///
    /// It holds `T`s. If `writable`, the caller gives up an exclusive borrow whose claim is upgraded.
    #[inline]
    unsafe fn into_region<T: Element>(self, writable: bool) -> Region<'a> {
        let link = self.owner.map_or(Link::None, Link::Shared);
        // SAFETY: the borrow covers the place for `'a`, and the caller vouches for the rest.
        let region = unsafe { Region::new(self.place, ElementType::of::<T>(), writable, link) };
        // SAFETY: the flag is that of a host device or of the lender's descriptor, and the caller
        // vouches for the claim.
        unsafe { region.on_host(self.on_host) }
    }
}

impl<'a, T: Element> DeviceSlice<'a, T> {
    /// Borrows `len` elements at `pointer`.
    ///
    /// On CUDA the slice has the driver's hook, with the feature `cudarc`. Otherwise it has none.
    ///
    /// # Safety
    ///
    /// - `pointer` is an address on `device`, or its opaque handle, with `len` initialised elements.
    /// - For `'a` they stay valid, and nothing writes to them, apart from work that is already queued
    ///   on `stream`. On the host there is no such work.
    /// - Work that is queued on `stream` during `'a` may outlast it. Whatever then writes to the
    ///   memory or frees it comes after that work.
    /// - `stream` lasts for `'a`. It need not last longer, because no other memory can move to the
    ///   stream that the slice reports.
    pub unsafe fn from_raw_parts(
        pointer: *const T,
        len: usize,
        device: Device,
        stream: Stream,
    ) -> Self {
        Self { raw: RawSlice::at(pointer, len, device, stream), borrow: PhantomData }
    }

    /// Borrows the view's whole span. With `as_bytes`, `u8` stands for any dtype.
    #[inline]
    pub(crate) fn of_view(view: &TensorView<'a>, as_bytes: bool) -> Result<Self, Error> {
        let (place, _) = view.descriptor().device_span::<T>(as_bytes)?;
        let raw = RawSlice { place, on_host: view.descriptor().is_on_host(), owner: view.owner() };
        Ok(Self { raw, borrow: PhantomData })
    }

    #[inline]
    pub(crate) fn into_region(self) -> Region<'a> {
        // SAFETY: the slice holds `T`s.
        unsafe { self.raw.into_region::<T>(false) }
    }
}

impl<'a, T: Element> DeviceSliceMut<'a, T> {
    /// Borrows `len` writable elements at `pointer`.
    ///
    /// # Safety
    ///
    /// As for [`DeviceSlice::from_raw_parts`]. Besides:
    ///
    /// - The elements may be written, and for `'a` nothing else reads them. Later reads too come
    ///   after the work on `stream`.
    /// - A consumer can store any byte in a `bool`. That is repaired only on a host device, so check
    ///   the `bool`s of any other before you read them.
    pub unsafe fn from_raw_parts(
        pointer: *mut T,
        len: usize,
        device: Device,
        stream: Stream,
    ) -> Self {
        Self { raw: RawSlice::at(pointer, len, device, stream), borrow: PhantomData }
    }

    /// Borrows the view's whole span. With `as_bytes`, `u8` stands for any dtype but `bool`.
    ///
    /// # Safety
    ///
    /// If this succeeds, the caller gives up the view's borrow.
    #[inline]
    pub(crate) unsafe fn of_view(view: &TensorViewMut<'a>, as_bytes: bool) -> Result<Self, Error> {
        let (tensor, item) = (view.descriptor(), ElementType::of::<T>());
        // Only bytes can hide a `bool`.
        let (place, writable) = tensor
            .device_span::<T>(as_bytes && item.is_byte())
            .map_err(|error| error.written(true))?;
        tensor.check_writable_as(&item)?;
        if !writable {
            return Err(tensor.layout_error(
                "a mutable tensor with no gaps, because they belong to someone else",
                "allocate a contiguous array",
            ));
        }
        let raw = RawSlice { place, on_host: tensor.is_on_host(), owner: view.owner() };
        Ok(Self { raw, borrow: PhantomData })
    }

    /// Leaves the slice empty, and says whether what it gave up was the span of `tensor`.
    pub(crate) fn give_up(&mut self, tensor: &Descriptor) -> bool {
        let Place { start, device, .. } = self.raw.place;
        let (bytes, theirs) = (mem::take(&mut self.raw.place.bytes), tensor.start());
        let same_start = (start.base, start.offset) == (theirs.base, theirs.offset);
        bytes == tensor.span_bytes() && (bytes == 0 || (same_start && device == tensor.device()))
    }

    #[inline]
    pub(crate) fn into_region(self) -> Region<'a> {
        // SAFETY: the slice holds `T`s, is exclusive with an upgraded claim, and is given up.
        unsafe { self.raw.into_region::<T>(true) }
    }
}

impl<T> DeviceSliceMut<'_, T> {
    /// The device address of the lowest element, or the opaque handle, for work that writes.
    #[inline]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.raw.place.start.base.cast()
    }

    /// Reborrows the elements to read them.
    #[inline]
    pub fn as_shared(&self) -> DeviceSlice<'_, T> {
        DeviceSlice { raw: self.raw, borrow: PhantomData }
    }

    /// Reborrows the elements to write to them, so that this slice can be used again afterwards.
    #[inline]
    pub fn reborrow(&mut self) -> DeviceSliceMut<'_, T> {
        DeviceSliceMut { raw: self.raw, borrow: PhantomData }
    }
}

macro_rules! device_slice {
    ($($Slice:ident),*) => {$(
        impl<T> $Slice<'_, T> {
            /// The number of elements, from the lowest to the highest.
            #[inline]
            pub fn len(&self) -> usize {
                self.raw.place.bytes / size_of::<T>()
            }

            /// Whether there are no elements.
            #[inline]
            pub fn is_empty(&self) -> bool {
                self.raw.place.bytes == 0
            }

            /// Where the memory is.
            #[inline]
            pub fn device(&self) -> Device {
                self.raw.place.device
            }

            /// The stream on which the data is ready, and on which to work.
            #[inline]
            pub fn stream(&self) -> Stream {
                self.raw.place.stream
            }

            /// The device address of the lowest element, or the opaque handle. It may be null if
            /// there are no elements. No `bool` behind it has been checked.
            #[inline]
            pub fn as_ptr(&self) -> *const T {
                self.raw.place.start.base.cast_const().cast()
            }

            /// The distance from an opaque handle to the lowest element. It is 0 on the host, CUDA and ROCm.
            #[inline]
            pub fn byte_offset(&self) -> u64 {
                self.raw.place.start.offset
            }
        }

        impl<T> fmt::Debug for $Slice<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($Slice))
                    .field("len", &self.len())
                    .field("device", &self.device())
                    .field("stream", &self.stream())
                    .finish_non_exhaustive()
            }
        }
    )*};
}

device_slice!(DeviceSlice, DeviceSliceMut);

impl<T> Clone for DeviceSlice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DeviceSlice<'_, T> {}

impl<'a, T: Element> From<&'a [T]> for DeviceSlice<'a, T> {
    #[inline]
    fn from(slice: &'a [T]) -> Self {
        Self { raw: RawSlice::new(Place::of_slice(slice), None), borrow: PhantomData }
    }
}

impl<'a, T: Element> From<&'a mut [T]> for DeviceSliceMut<'a, T> {
    #[inline]
    fn from(slice: &'a mut [T]) -> Self {
        Self { raw: RawSlice::new(Place::of_slice(&raw mut *slice), None), borrow: PhantomData }
    }
}

impl<'a, T: Element> From<&'a DeviceBuffer<T>> for DeviceSlice<'a, T> {
    #[inline]
    fn from(buffer: &'a DeviceBuffer<T>) -> Self {
        let (place, owner) = buffer.parts();
        Self { raw: RawSlice::new(place, Some(owner)), borrow: PhantomData }
    }
}

/// Fails if the buffer is read-only, or came from Python and other Rust code has borrowed its memory.
impl<'a, T: Element> TryFrom<&'a mut DeviceBuffer<T>> for DeviceSliceMut<'a, T> {
    type Error = Error;

    #[inline]
    fn try_from(buffer: &'a mut DeviceBuffer<T>) -> Result<Self, Error> {
        if buffer.is_read_only() {
            return Err(error!(
                ReadOnly,
                "expected a writable buffer, got a read-only one: allocate a writable, contiguous array"
            ));
        }
        let (place, owner) = buffer.parts();
        owner.upgrade()?;
        Ok(Self { raw: RawSlice::new(place, Some(owner)), borrow: PhantomData })
    }
}
