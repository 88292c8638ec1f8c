//! What a call does to its tensors: it confines their stream, copies an input, and zeroes an output.

use super::managed::ManagedTensor;
use super::view::{TensorView, TensorViewMut};
use crate::cast::Cast;
use crate::error::Error;
use crate::value::{Order, Stream};

impl ManagedTensor {
    /// Keeps the tensor's stream, which its host has lent only for a call, from being given to others.
    pub(crate) fn confine_stream(&mut self) {
        // SAFETY: it is the stream of this tensor, and the host keeps it for as long as the tensor.
        let stream = unsafe { Stream::lent(self.stream().as_raw()) };
        // SAFETY: it is the same stream, or the legacy default, which follows each default stream.
        unsafe { self.descriptor.set_stream(stream) };
    }
}

impl TensorView<'_> {
    /// As [`copy`](Self::copy), through a `cast` if there is one, and in an `order` that applies to all
    /// but the last `element_rank` axes.
    pub(crate) fn copy_as(
        &self,
        cast: Option<Cast>,
        order: Order,
        element_rank: usize,
    ) -> Result<ManagedTensor, Error> {
        let tensor = self.descriptor();
        tensor.check_host()?;
        if tensor.is_padded() || tensor.element_bytes().is_none() {
            return self.copy();
        }
        let cast = cast.filter(|cast| cast.source() == self.dtype());
        let dtype = cast.map_or(self.dtype(), Cast::target);
        let fill = |target| match cast {
            // SAFETY: the view's memory is alive, frozen and on the host, and the cast is from its dtype.
            // The new block has room for as many elements of the cast's target.
            Some(cast) => unsafe { tensor.cast_to(cast, target, order, element_rank) },
            None => {
                // SAFETY: likewise, and both have one dtype.
                unsafe { tensor.copy_to(target, order, element_rank) };
                Ok(())
            }
        };
        // SAFETY: a copy, and a cast that succeeds, write every element.
        unsafe { ManagedTensor::allocate(dtype, self.shape(), order, element_rank, Some(&fill)) }
    }
}

impl TensorViewMut<'_> {
    /// Sets every element to zero, which is valid for each dtype. The gaps are not touched.
    pub(crate) fn zero_if_on_host(&mut self) {
        let tensor = self.descriptor();
        let layout = tensor.layout();
        if !tensor.is_on_host() || layout.count() == 0 {
            return;
        }
        match tensor.element_bytes().filter(|_| layout.has_gaps()) {
            // SAFETY: the view is exclusive and on the host, and with no gaps its span is all elements.
            None => unsafe { tensor.start().base.write_bytes(0, tensor.span_bytes()) },
            // SAFETY: the view is exclusive and on the host, and these are its elements.
            Some(bytes) => unsafe {
                zero_each(tensor.first().base, layout.shape(), layout.strides(), bytes)
            },
        }
    }
}

/// # Safety
///
/// `first` and the axes describe writable elements of `bytes` each, whose offsets fit `isize`.
unsafe fn zero_each(first: *mut u8, shape: &[i64], strides: &[i64], bytes: usize) {
    match (shape, strides) {
        // SAFETY: the caller vouches for the elements of this axis, which lie side by side.
        (&[size], [1]) => unsafe { first.write_bytes(0, size as usize * bytes) },
        ([size, shape @ ..], [stride, strides @ ..]) => {
            for index in 0..*size {
                let first = first.wrapping_offset((index * stride) as isize * bytes as isize);
                // SAFETY: the index is on the axis, so the rest describes some of the same elements.
                unsafe { zero_each(first, shape, strides, bytes) };
            }
        }
        // SAFETY: with no axes left, `first` is an element.
        _ => unsafe { first.write_bytes(0, bytes) },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gather::samples::Case;

    /// `with_source` audits each read.
    #[test]
    fn a_cast_of_a_lent_view_reads_none_of_its_gaps() {
        let case = Case { private_gaps: true, ..Case::new(&[500], &[2], 1) };
        case.with_source(&mut fastrand::Rng::with_seed(1), |source, elements| {
            // SAFETY: the elements are readable for as long as this closure runs.
            let view = unsafe { TensorView::from_raw_parts(source.first, [500], [2]) }.unwrap();
            let cast =
                view.copy_as(Cast::to_element::<u16>(view.dtype()), Order::RowMajor, 0).unwrap();
            let expected = elements.iter().map(|&byte| u16::from(byte));
            assert!(expected.eq(cast.view().as_slice::<u16>().unwrap().iter().copied()));
        });
    }
}
