//! Borrowed memory on its way out: a flat region, and the tensor that is proved to lie inside one.

use core::marker::PhantomData;
use core::ptr::NonNull;

use super::descriptor::{Address, Descriptor, extent};
use super::owner::{Lender, Owner};
use super::view::{TensorView, TensorViewMut};
use crate::error::{Error, Remedy, error, out_of_line};
use crate::value::{DataType, Device, Element, ElementAxes, ElementType, Layout, Snapshot, Stream};

/// The way from borrowed memory to its claim and its stream hook.
pub(crate) enum Link<'a> {
    None,
    Shared(&'a Owner),
    Exclusive(&'a mut (dyn Lender + 'static)),
}

impl<'a> Link<'a> {
    #[inline]
    fn into_owner(self) -> Option<&'a Owner> {
        match self {
            Self::None => None,
            Self::Shared(owner) => Some(owner),
            Self::Exclusive(lender) => Some(lender.owner()),
        }
    }
}

/// Where a flat run of memory is.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) start: Address,
    pub(crate) bytes: usize,
    pub(crate) device: Device,
    pub(crate) stream: Stream,
    /// Rust reads it as a slice, so it may be exported as CPU memory whatever `device` says.
    pub(crate) is_slice: bool,
}

impl Place {
    #[inline]
    pub(crate) fn of_slice<T>(slice: *const [T]) -> Self {
        Self {
            start: Address::at(slice.cast_mut().cast()),
            bytes: slice.len() * size_of::<T>(),
            device: Device::CPU,
            stream: Stream::LEGACY_DEFAULT,
            is_slice: true,
        }
    }
}

/// Flat storage, borrowed for `'a`: exclusively if it is writable, and otherwise frozen.
pub struct Region<'a> {
    place: Place,
    item: ElementType,
    writable: bool,
    /// The lender may read it on the host. So no device works on it, and its `bool`s must stay valid.
    on_host: bool,
    link: Link<'a>,
}

impl<'a> Region<'a> {
    /// Borrows a slice, read-only.
    #[inline]
    pub fn shared<T: Element>(slice: &'a [T]) -> Self {
        Self {
            place: Place::of_slice(slice),
            item: ElementType::of::<T>(),
            writable: false,
            on_host: true,
            link: Link::None,
        }
    }

    /// Borrows a slice, writable.
    #[inline]
    pub fn exclusive<T: Element>(slice: &'a mut [T]) -> Self {
        Self {
            place: Place::of_slice(&raw mut *slice),
            item: ElementType::of::<T>(),
            writable: true,
            on_host: true,
            link: Link::None,
        }
    }

    /// # Safety
    ///
    /// `place` holds `item`s and tells the truth about them. The caller gives up a borrow for `'a`
    /// that covers them, as exclusive if `writable`, and whose claim is behind `link`.
    #[inline]
    pub(crate) unsafe fn new(
        place: Place,
        item: ElementType,
        writable: bool,
        link: Link<'a>,
    ) -> Self {
        Self { place, item, writable, on_host: place.is_slice, link }
    }

    /// States whether the lender may read the memory on the host, though it exports on its own device.
    ///
    /// # Safety
    ///
    /// If `on_host`, the host may read the memory and no device works on it. If the region is also
    /// writable, its claim has been upgraded.
    #[inline]
    pub(crate) unsafe fn on_host(self, on_host: bool) -> Self {
        Self { on_host, ..self }
    }

    #[inline]
    pub(crate) fn item(&self) -> &ElementType {
        &self.item
    }

    #[inline]
    pub(crate) fn place(&self) -> &Place {
        &self.place
    }

    /// Proves that a tensor whose first element is `offset` bytes in lies inside the region.
    /// `device` is where the caller says that it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lay_out(
        self,
        dtype: DataType,
        device: Option<Device>,
        layout: Layout,
        offset: i64,
    ) -> Result<Loan<'a>, Error> {
        let Self { place, item, writable, on_host, link } = self;
        if dtype != item.dtype && !item.is_byte() {
            let stored = item.dtype;
            return Err(error!(
                DataType,
                "expected `u8` storage for the run-time dtype {dtype}, got {stored}"
            ));
        }
        let stored = place.device;
        let device = match device {
            None | Some(Device::CPU) if place.is_slice => Device::CPU,
            Some(device) if device != stored => {
                return Err(error!(
                    Device,
                    "expected the device of the storage, {stored}, got {device}"
                ));
            }
            _ => stored,
        };

        dtype.validate()?;
        let (below, span) = extent(dtype, false, &layout)?;
        let mut first = Address::NULL;
        if span != 0 {
            let start = usize::try_from(offset).ok().and_then(|offset| offset.checked_sub(below));
            if start.and_then(|start| start.checked_add(span)).is_none_or(|end| end > place.bytes) {
                let (axes, start, bytes) =
                    (layout.snapshot(), i128::from(offset) - below as i128, place.bytes);
                return Err(out_of_line(move || outside(axes, start, span, bytes)));
            }
            first = place.start.moved(offset as isize, device);
        }
        let align = dtype.alignment();
        if device.has_addresses() && first.base.addr() & (align - 1) != 0 {
            let address = first.base;
            return Err(error!(
                Alignment,
                remedy = Remedy::in_rust("keep the bytes in a `Buffer`, whose copies are aligned"),
                "expected {dtype} aligned to {align} bytes, got the address {address:p}"
            ));
        }

        // SAFETY: the dtype is valid, and the span lies inside the region, which is real memory.
        let mut descriptor = unsafe { Descriptor::new_unchecked(first, device, dtype, layout) };
        // SAFETY: a writable region is exclusive, and the loan takes over its borrow.
        unsafe { descriptor.set_writable(writable) };
        // SAFETY: the region's place names the stream of all its memory.
        unsafe { descriptor.set_stream(place.stream) };
        // SAFETY: no device works on memory that its lender reads on the host.
        unsafe { descriptor.set_synchronized(on_host) };
        let bools = NonNull::new(place.start.base)
            .filter(|_| item.is_bool && writable && on_host)
            .map(|start| NonNull::slice_from_raw_parts(start, place.bytes));
        Ok(Loan { descriptor, link, bools, borrow: PhantomData })
    }
}

fn outside(layout: Snapshot<'_>, start: i128, span: usize, bytes: usize) -> Error {
    let end = start + span as i128;
    error!(
        Layout,
        "expected a layout inside the storage's {bytes} bytes, got {layout}, which covers bytes {start} to {end}"
    )
}

/// A tensor whose memory is borrowed for `'a`: exclusively if it is writable, and otherwise frozen.
pub struct Loan<'a> {
    descriptor: Descriptor,
    link: Link<'a>,
    /// Writable memory that the lender reads as `bool`s.
    bools: Option<NonNull<[u8]>>,
    borrow: PhantomData<&'a mut [u8]>,
}

impl<'a> Loan<'a> {
    /// # Safety
    ///
    /// The caller gives up a borrow for `'a` that covers the descriptor, and whose claim is behind
    /// `link`.
    #[inline]
    pub(crate) unsafe fn new(descriptor: Descriptor, link: Link<'a>) -> Self {
        Self { descriptor, link, bools: None, borrow: PhantomData }
    }

    #[inline]
    pub(crate) fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    /// The descriptor, the link, and the memory to repair as `bool`s.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn into_parts(self) -> (Descriptor, Link<'a>, Option<NonNull<[u8]>>) {
        (self.descriptor, self.link, self.bools)
    }

    /// Has an export's deleter turn each byte of the span back into a valid `bool`.
    ///
    /// # Safety
    ///
    /// The whole span, gaps included, is on the host and may be written for `'a`.
    pub(crate) unsafe fn mark_bools(&mut self) {
        let (start, bytes) = (self.descriptor.start().base, self.descriptor.span_bytes());
        self.bools = NonNull::new(start).map(|start| NonNull::slice_from_raw_parts(start, bytes));
    }

    /// Gives up the right to write.
    #[inline]
    pub(crate) fn make_read_only(&mut self) {
        self.descriptor.make_read_only();
    }

    /// The whole span as flat storage, and the offset in bytes of the first element in it.
    pub(crate) fn into_region(self) -> Result<(Region<'a>, i64), Error> {
        let descriptor = &self.descriptor;
        if descriptor.layout().has_gaps() || descriptor.is_padded() {
            return Err(descriptor.layout_error(
                "storage with no gaps to lay another view over",
                Remedy::in_rust("slice the array itself"),
            ));
        }
        let place = Place {
            start: descriptor.start(),
            bytes: descriptor.span_bytes(),
            device: descriptor.device(),
            stream: descriptor.stream(),
            is_slice: false,
        };
        let (dtype, size) = (descriptor.dtype(), descriptor.element_bytes().unwrap_or(1));
        let item = ElementType {
            dtype,
            axes: ElementAxes::NONE,
            size,
            align: dtype.alignment(),
            is_bool: self.bools.is_some(),
        };
        let below = descriptor.layout().below() * size;
        let (writable, on_host) = (!descriptor.is_read_only(), descriptor.is_on_host());
        Ok((Region { place, item, writable, on_host, link: self.link }, below as i64))
    }

    /// Lends the tensor to be read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn into_view(self) -> TensorView<'a> {
        // SAFETY: the loan covers its descriptor for `'a`, and is given up.
        unsafe { TensorView::new(self.descriptor, self.link.into_owner()) }
    }

    /// Lends the tensor to be written, if it may be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn into_view_mut(self) -> Result<TensorViewMut<'a>, Error> {
        // SAFETY: the loan covers its descriptor for `'a` and is given up, and the link has its claim.
        unsafe { TensorViewMut::new(self.descriptor, self.link.into_owner()) }
    }
}

impl<'a> From<TensorView<'a>> for Loan<'a> {
    #[inline]
    fn from(view: TensorView<'a>) -> Self {
        let link = view.owner().map_or(Link::None, Link::Shared);
        // SAFETY: a view covers its read-only descriptor for `'a`.
        unsafe { Self::new(view.into_descriptor(), link) }
    }
}
