//! Another library's strided view to and from ours, by way of a typed pointer, a shape and strides.

use core::ptr::NonNull;

use super::strided::{Strided, layout_of};
use super::{FromIntegers, Integers};
use crate::error::{Error, Remedy, error};
use crate::signature::{Access, Signature};
use crate::tensor::{Address, Descriptor, TensorView, TensorViewMut};
use crate::value::{Device, Element, ElementType};

impl<'a> TensorView<'a> {
    /// Borrows another library's view of host memory, and vouches for its elements alone.
    ///
    /// `first` is the element at index zero. `shape` and `strides` are arrays, slices or vectors of any
    /// integer type, and count `T`s. Strides may be zero or negative.
    ///
    /// The gaps between the elements are never read, so they may be uninitialised or in use elsewhere.
    /// A view that has gaps is therefore never read as a slice, and never becomes an owned tensor
    /// except by [`copy`](Self::copy).
    ///
    /// ```
    /// use dlpack_runtime::TensorView;
    ///
    /// let matrix = [[1, 2, 3], [4, 5, 6_i32]];
    /// // SAFETY: these are the elements of the last column, and `matrix` outlives the view.
    /// let column = unsafe { TensorView::from_raw_parts(matrix.as_ptr().cast::<i32>().add(2), [2], [3]) }?;
    /// assert_eq!(column.copy()?.view().as_slice::<i32>()?, [3, 6]);
    /// # Ok::<(), dlpack_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is not one stride for each size, a size is negative, the rank is above 64, the layout
    /// overflows, or the view has elements and `first` is null or misaligned.
    ///
    /// # Safety
    ///
    /// The elements lie in one allocation, and `first` may reach them all. For `'a` each is a valid
    /// `T` that nothing writes to. Tie `'a` to the borrow that the pointer came from.
    pub unsafe fn from_raw_parts<T: Element>(
        first: *const T,
        shape: impl Integers,
        strides: impl Integers,
    ) -> Result<Self, Error> {
        let descriptor = describe(first, &shape, &strides)?;
        // SAFETY: the gaps are private, so the caller's promise of the elements covers the descriptor.
        Ok(unsafe { Self::new(descriptor, None) })
    }

    /// Checks that this is a host tensor of `T`s in any layout, and gives the element at index zero,
    /// the shape and the strides, from which to make another library's view.
    ///
    /// `Shape` and `Strides` are arrays or vectors of any integer type, and count `T`s. An array fixes
    /// the rank, and unsigned strides refuse a negative one.
    ///
    /// For `'a`, each element is an aligned, valid `T` that nothing writes to. Elements may overlap.
    /// Nothing is promised of the gaps, so make no slice that spans one. If there are no elements,
    /// the pointer is still aligned and not null, and the strides are zero.
    ///
    /// ```
    /// use dlpack_runtime::IntoDlpack;
    ///
    /// let tensor = vec![0.0_f32; 6].into_builder().shape([3, 2]).strides([1, 3]).build()?;
    /// let (first, shape, strides) = tensor.view().to_raw_parts::<f32, [usize; 2], [isize; 2]>()?;
    /// assert_eq!((first, shape, strides), (tensor.data_ptr() as *const f32, [3, 2], [1, 3]));
    /// # Ok::<(), dlpack_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the dtype, the rank, the device, the alignment, the strides or a `bool` does not suit.
    pub fn to_raw_parts<T: Element, Shape: FromIntegers, Strides: FromIntegers>(
        &self,
    ) -> Result<(*const T, Shape, Strides), Error> {
        // SAFETY: a view covers its descriptor.
        let (first, shape, strides) = unsafe { parts::<T, _, _>(self.descriptor()) }?;
        Ok((first.cast_const(), shape, strides))
    }
}

impl TensorViewMut<'_> {
    /// Borrows another library's mutable view, as [`TensorView::from_raw_parts`] does a shared one.
    ///
    /// # Errors
    ///
    /// As there, or if elements overlap or axes interleave.
    ///
    /// # Safety
    ///
    /// As there. Besides, `first` may write to the elements, and for `'a` nothing else reads them.
    pub unsafe fn from_raw_parts<T: Element>(
        first: *mut T,
        shape: impl Integers,
        strides: impl Integers,
    ) -> Result<Self, Error> {
        let mut descriptor = describe(first, &shape, &strides)?;
        // SAFETY: the caller vouches that the elements are writable, and the borrow's alone.
        unsafe { descriptor.set_writable(true) };
        // SAFETY: the gaps are private, so the caller's promise of the elements covers the descriptor.
        unsafe { Self::new(descriptor, None) }
    }

    /// As [`TensorView::to_raw_parts`]. Besides, no two elements overlap, and for `'a` each may be
    /// written through the pointer, and nothing else reads it.
    ///
    /// # Errors
    ///
    /// As there, or if `T` would let a `bool` be written as another type.
    pub fn into_raw_parts<T: Element, Shape: FromIntegers, Strides: FromIntegers>(
        self,
    ) -> Result<(*mut T, Shape, Strides), Error> {
        // SAFETY: a mutable view covers its descriptor, and is not written during the call.
        let parts = unsafe { parts(self.descriptor()) }.map_err(|error| error.written(true))?;
        self.descriptor().check_writable_as(&ElementType::of::<T>())?;
        Ok(parts)
    }
}

/// Read-only host elements with private gaps.
fn describe<T: Element>(
    first: *const T,
    shape: &impl Integers,
    strides: &impl Integers,
) -> Result<Descriptor, Error> {
    let (shape, strides) = (shape.read("shape")?, strides.read("strides")?);
    let (shape, strides) = (shape.as_ref(), strides.as_ref());
    let (rank, given) = (shape.len(), strides.len());
    if rank != given {
        return Err(error!(Rank, "expected one stride for each of {rank} axes, got {given}"));
    }
    let layout = layout_of::<T>(rank, |k| (shape[k], strides[k]))?;
    let first = Address::at(first.cast_mut().cast());
    let mut descriptor = Descriptor::new(first, Device::CPU, T::DTYPE, layout)?;
    descriptor.check_aligned(&ElementType::of::<T>())?;
    descriptor.make_gaps_private();
    Ok(descriptor)
}

/// # Safety
///
/// The span is alive and not written during the call, apart from any private gaps.
unsafe fn parts<T: Element, Shape: FromIntegers, Strides: FromIntegers>(
    tensor: &Descriptor,
) -> Result<(*mut T, Shape, Strides), Error> {
    let layout = tensor.layout();
    let rank = Shape::LEN.or(Strides::LEN).unwrap_or(layout.rank().saturating_sub(T::AXES.rank()));
    Signature::array::<T>(Some(rank), Access::Either).check(tensor, &mut [])?;
    // SAFETY: the caller's promise is the same.
    let strided = unsafe { Strided::<T>::new(tensor) }?;
    if layout.below() != 0 && !Strides::SIGNED {
        return Err(tensor.layout_error("no negative stride", Remedy::CONTIGUOUS));
    }
    let axis = |k| strided.axes().nth(k).unwrap_or_default();
    let shape = Shape::build(rank, |k| axis(k).0 as i64, "shape")?;
    let strides = Strides::build(rank, |k| axis(k).1 as i64, "strides")?;
    let first = NonNull::new(tensor.first().base.cast()).unwrap_or(NonNull::dangling());
    Ok((first.as_ptr(), shape, strides))
}
