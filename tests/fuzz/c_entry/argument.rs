//! Draws a tensor for one parameter, somewhere in the memory that all of a call's tensors share.

use std::ops::Range;
use std::ptr;

use dlpack_fuzz::header::{Data, Header};
use dlpack_fuzz::model::{Extent, offsets};
use dlpack_fuzz::rarely;
use dlpack_runtime::ffi::{DLTensor, kDLCUDA};
use dlpack_runtime::{DataType, Device};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// The bytes of the memory, and the most elements of a tensor in it.
pub const MEMORY: usize = 1024;

#[derive(Debug)]
pub struct Argument {
    pub header: Header,
    raw: DLTensor,
    /// `None` unless the header is valid, is on the host, and has whole bytes for elements.
    pub place: Option<Place>,
}

/// Where a tensor is in the memory.
#[derive(Debug, Default)]
pub struct Place {
    /// The bytes of each element, in row-major order.
    pub elements: Vec<Range<usize>>,
    pub span: Range<usize>,
}

impl Argument {
    /// It is likely to have this dtype and shape, and to lie in its own `quarter` of the memory.
    /// `None` is a null pointer.
    pub fn draw(
        input: &mut Unstructured<'_>,
        (dtype, shape): (DataType, &[i64]),
        memory: *mut u8,
        quarter: usize,
    ) -> Result<Option<Self>> {
        let mut header = Header::draw(input, Some(shape))?;
        // A bare header has no version and no flags.
        header.version = None;
        if !rarely(input)? {
            header.dtype = dtype;
        }
        let extent = Extent::of(&header);
        let limit = MEMORY as i128;
        let (data, first) = match (header.data, &extent) {
            (Data::Real { .. }, Some(extent)) if extent.bytes.max(extent.count) <= limit => {
                let last = MEMORY - extent.bytes as usize;
                let start = match input.int_in_range(0..=3)? {
                    0 | 1 => last.min(quarter * MEMORY / 4),
                    2 => input.int_in_range(0..=last)?,
                    // The sanitizer then sees one byte too many.
                    _ => last,
                };
                let first = start + extent.below as usize;
                (memory.wrapping_add(first).wrapping_sub(header.byte_offset as usize), Some(first))
            }
            (Data::Real { .. }, _) => (ptr::without_provenance_mut(1 << 40), None),
            (Data::Address(address), _) => (ptr::without_provenance_mut(address), None),
        };

        let extent = extent.filter(|extent| extent.fits(&header, data.addr()));
        let place = match (extent.filter(|_| header.device.is_host()), first) {
            (Some(extent), _) if extent.count == 0 => Some(Place::default()),
            (Some(extent), Some(first)) => Place::new(&header, &extent, first),
            (Some(_), None) => {
                // C vouches for memory on the host, so what is not there goes where nothing reads it.
                header.device = Device::new(kDLCUDA, 0);
                None
            }
            (None, _) => None,
        };
        let raw = header.raw(data);
        Ok((!rarely(input)?).then_some(Self { header, raw, place }))
    }

    pub fn pointer(argument: &Option<Self>) -> *const DLTensor {
        argument.as_ref().map_or(ptr::null(), |argument| &argument.raw)
    }
}

impl Place {
    fn new(header: &Header, extent: &Extent, first: usize) -> Option<Self> {
        let size = (extent.element_bits % 8 == 0).then_some(extent.element_bits as usize / 8)?;
        let starts = offsets(header.sizes(), &extent.strides).into_iter();
        let starts = starts.map(|offset| first.strict_add_signed(offset as isize * size as isize));
        let lowest = first - extent.below as usize;
        Some(Self {
            elements: starts.map(|start| start..start + size).collect(),
            span: lowest..lowest + extent.bytes as usize,
        })
    }

    pub fn is_contiguous(&self) -> bool {
        self.elements.windows(2).all(|pair| pair[0].end == pair[1].start)
    }

    /// The memory itself is aligned for any element.
    pub fn is_aligned(&self) -> bool {
        self.elements.iter().all(|element| element.start % element.len() == 0)
    }

    pub fn bytes(&self) -> impl Iterator<Item = usize> {
        self.elements.iter().cloned().flatten()
    }
}
