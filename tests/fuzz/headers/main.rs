//! Imports any header. The verdict must match a model's, the elements must survive any chain of
//! conversions, and the deleter must run exactly once.

#![no_main]

mod casts;
mod producer;
mod steps;

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dlpack_fuzz::header::{Data, Header};
use dlpack_fuzz::model::{self, Extent};
use dlpack_fuzz::{noise, show};
use dlpack_runtime::ManagedTensor;
use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// The most bytes that are really allocated, or copied.
const LIMIT: i128 = 1 << 15;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(&mut Unstructured::new(bytes)).expect("spent input reads as zeros");
});

fn run(input: &mut Unstructured<'_>) -> Result<()> {
    let header = Header::draw(input, None)?;
    show(&header);
    let extent = Extent::of(&header);

    // The memory ends where the tensor does, so that the sanitizer sees one byte too many.
    let mut memory = Vec::new();
    let data = match (header.data, &extent) {
        (Data::Real { skew, seed }, Some(extent)) if extent.bytes <= LIMIT => {
            memory = noise(skew + extent.bytes as usize, seed);
            let first = memory.as_mut_ptr().wrapping_add(skew + extent.below as usize);
            first.wrapping_sub(header.byte_offset as usize)
        }
        (Data::Real { .. }, _) => ptr::without_provenance_mut(1 << 40),
        (Data::Address(address), _) => ptr::without_provenance_mut(address),
    };
    let is_real = !memory.is_empty();

    let deletions = Arc::new(AtomicUsize::new(0));
    // SAFETY: the tensor's elements are read only where `is_real` says that they exist.
    let imported = unsafe { producer::import(&header, data, memory, deletions.clone()) };
    match (imported, extent.filter(|extent| extent.fits(&header, data.addr()))) {
        (Ok(mut tensor), Some(extent)) => {
            compare(&mut tensor, &header, &extent, data.addr());
            assert_eq!(deletions.load(Ordering::Relaxed), 0, "deleted while in use");
            let is_small = extent.count * extent.element_bits <= LIMIT * 8;
            if !header.device.is_host() || extent.count == 0 || (is_real && is_small) {
                steps::run(tensor, header.is_padded(), input)?;
            }
        }
        (Err(error), None) => assert!(error.to_string().contains("expected"), "{error}"),
        (got, model) => panic!("{header:?} gave {got:?}, where the model has {model:?}"),
    }
    assert_eq!(deletions.load(Ordering::Relaxed), 1, "{header:?}");
    Ok(())
}

fn compare(tensor: &mut ManagedTensor, header: &Header, extent: &Extent, data: usize) {
    assert_eq!(tensor.shape(), header.sizes());
    assert_eq!((tensor.dtype(), tensor.device()), (header.dtype, header.device));
    assert_eq!(tensor.is_read_only(), header.is_read_only());
    assert_eq!(tensor.is_contiguous(), extent.contiguous, "{header:?}");

    let position = (tensor.data_ptr().addr(), tensor.byte_offset());
    if extent.count == 0 {
        return assert_eq!(position, (0, 0));
    } else if model::has_addresses(header.device) {
        assert_eq!(position, (data + header.byte_offset as usize, 0));
    } else {
        assert_eq!(position, (data, header.byte_offset));
    }
    for (k, &size) in header.sizes().iter().enumerate() {
        assert!(size == 1 || tensor.strides()[k] == extent.strides[k], "{header:?}");
    }

    if tensor.view_mut().is_err() {
        assert!(header.is_read_only() || !extent.contiguous, "{header:?} is writable");
    } else if extent.count <= 1024 {
        let mut offsets = model::offsets(header.sizes(), &extent.strides);
        offsets.sort_unstable();
        offsets.dedup();
        assert_eq!(offsets.len() as i128, extent.count, "{header:?} overlaps itself");
        assert!(!header.is_read_only());
    }
}
