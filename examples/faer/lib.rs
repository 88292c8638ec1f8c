//! An adapter for [faer](https://docs.rs/faer), written only against the public API. Nothing is copied.
//!
//! Neither faer's types nor the traits belong to this crate, so the views convert by functions. faer
//! itself would put the same bodies in impls of `AsDlpack`, `AsDlpackMut` and `FromDlpack`.

use std::slice;

use dlpack_runtime::{Element, Error, IntoDlpack, TensorView, TensorViewMut};
use faer::{Mat, MatMut, MatRef};

/// Lends a matrix as a tensor.
pub fn view<T: Element>(matrix: MatRef<'_, T>) -> Result<TensorView<'_>, Error> {
    let shape = [matrix.nrows(), matrix.ncols()];
    let strides = [matrix.row_stride(), matrix.col_stride()];
    // SAFETY: a `MatRef` borrows these elements, in one allocation, for the lifetime that the view gets.
    unsafe { TensorView::from_raw_parts(matrix.as_ptr(), shape, strides) }
}

/// Lends a matrix as a tensor to be written.
pub fn view_mut<T: Element>(matrix: MatMut<'_, T>) -> Result<TensorViewMut<'_>, Error> {
    let shape = [matrix.nrows(), matrix.ncols()];
    let strides = [matrix.row_stride(), matrix.col_stride()];
    // SAFETY: as in `view`. A `MatMut` is the only way to its elements, and this one is given up.
    unsafe { TensorViewMut::from_raw_parts(matrix.as_ptr_mut(), shape, strides) }
}

/// Borrows a host tensor of two axes, in any layout, as a matrix.
pub fn mat_ref<T: Element>(view: TensorView<'_>) -> Result<MatRef<'_, T>, Error> {
    let (first, [rows, columns], [down, across]) =
        view.to_raw_parts::<T, [usize; 2], [isize; 2]>()?;
    // SAFETY: faer needs an aligned pointer even for an empty matrix, and elements that nothing
    // writes to. `to_raw_parts` promises both, for the lifetime that the matrix gets.
    Ok(unsafe { MatRef::from_raw_parts(first, rows, columns, down, across) })
}

/// Borrows such a tensor as a matrix to be written.
pub fn mat_mut<T: Element>(view: TensorViewMut<'_>) -> Result<MatMut<'_, T>, Error> {
    let (first, [rows, columns], [down, across]) =
        view.into_raw_parts::<T, [usize; 2], [isize; 2]>()?;
    // SAFETY: as in `mat_ref`. `into_raw_parts` adds that the elements are distinct, writable and
    // reached by nothing else.
    Ok(unsafe { MatMut::from_raw_parts_mut(first, rows, columns, down, across) })
}

/// A matrix that can be given away as a tensor.
///
/// faer pads each column, and leaves the padding uninitialised. The consumer of an owned tensor may
/// read the gaps, so this zeroes them, and then lends all the memory as one slice.
#[derive(Debug, IntoDlpack)]
#[dlpack(data = self.span(), data_mut = self.span_mut())]
#[dlpack(shape = [self.0.nrows(), self.0.ncols()], strides = [1, self.0.col_stride()])]
pub struct Owned<T: Element>(Mat<T>);

impl<T: Element> From<Mat<T>> for Owned<T> {
    fn from(mut matrix: Mat<T>) -> Self {
        let (rows, step) = (matrix.nrows(), matrix.col_stride().unsigned_abs());
        for column in 0..matrix.ncols() {
            let padding = matrix.as_ptr_mut().wrapping_add(column * step + rows);
            // SAFETY: a `Mat` owns `step` places for each column, of which the first `rows` are elements.
            unsafe { padding.write_bytes(0, step - rows) };
        }
        Self(matrix)
    }
}

impl<T: Element> Owned<T> {
    fn span_len(&self) -> usize {
        self.0.ncols() * self.0.col_stride().unsigned_abs()
    }

    fn span(&self) -> &[T] {
        // SAFETY: the matrix owns these places. Each is an element or was zeroed, and zero is a valid
        // `Element`. Nothing can resize the matrix, which is private.
        unsafe { slice::from_raw_parts(self.0.as_ptr(), self.span_len()) }
    }

    fn span_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `span`, and the matrix is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.0.as_ptr_mut(), self.span_len()) }
    }
}
