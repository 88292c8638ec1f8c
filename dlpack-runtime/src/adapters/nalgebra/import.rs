//! Tensors as borrowed views, and as copies in owned matrices.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::array;

use nalgebra::{
    ArrayStorage, Const, Dim, Matrix, MatrixView, MatrixViewMut, VecStorage, ViewStorage,
    ViewStorageMut,
};

use super::export::{Inline, OnHeap};
use super::is_vector;
use crate::convert::export::Storage;
use crate::convert::import::{Adopt, CopyIn, Fill, Importable, Incoming, imports};
use crate::convert::strided::{Strided, own_shape};
use crate::error::Remedy;
use crate::signature::Signature;
use crate::tensor::Descriptor;
use crate::value::Order;
use crate::{Element, Error, ErrorKind, Source, TensorView, TensorViewMut};

const COLUMN_MAJOR: Remedy<'_> =
    Remedy::new("pass a column-major tensor, such as the transpose of a row-major one");

/// `value` as a `D`, unless `D` fixes another. `Dim::from_usize` would panic.
fn dim<D: Dim>(value: usize) -> Option<D> {
    D::try_to_usize().is_none_or(|fixed| fixed == value).then(|| D::from_usize(value))
}

fn dim_name<D: Dim>() -> String {
    D::try_to_usize().map_or_else(|| "_".into(), |fixed| fixed.to_string())
}

/// The rows and columns of a tensor that has the dtype of `T`, and a shape that the two allow.
#[inline]
fn shape<T: Element, R: Dim, C: Dim, S: Source>(
    source: &Incoming<S>,
    fill: Fill,
) -> Result<(R, C), Error> {
    let tensor = source.descriptor()?;
    let (kind, shape) = match *own_shape::<T, S>(source, None, fill)? {
        [rows] if is_vector::<C>() => (ErrorKind::Shape, dim(rows as usize).zip(dim(1))),
        [rows, columns] => (ErrorKind::Shape, dim(rows as usize).zip(dim(columns as usize))),
        _ => (ErrorKind::Rank, None),
    };
    shape.ok_or_else(|| {
        let (rows, columns) = (dim_name::<R>(), dim_name::<C>());
        let vector = if is_vector::<C>() { alloc::format!("[{rows}] or ") } else { String::new() };
        Error::new(
            kind,
            format_args!("expected the shape {vector}[{rows}, {columns}], got {tensor}"),
        )
    })
}

/// The strides of a tensor of rank 1 or 2, if its columns are packed and `RS` and `CS` allow them.
///
/// With any other row stride, nalgebra's safe code leaves the matrix: its iterators at 0, and its
/// `axpy` and products above 1.
#[inline]
fn strides<T: Element, RS: Dim, CS: Dim>(
    elements: &Strided<'_, T>,
    tensor: &Descriptor,
) -> Result<(RS, CS), Error> {
    let mut axes = elements.axes();
    let [(rows, down), (columns, across)] = array::from_fn(|_| axes.next().unwrap_or((1, 0)));
    // Where a stride cannot matter, the type's own serves.
    let is_empty = rows == 0 || columns == 0;
    let down = (is_empty || rows == 1 || down == 1).then_some(1);
    let across = match is_empty || columns == 1 {
        true => Some(CS::try_to_usize().unwrap_or(rows)),
        false => usize::try_from(across).ok().filter(|&across| across != 0),
    };
    down.and_then(dim).zip(across.and_then(dim)).ok_or_else(|| {
        tensor.layout_error(
            &alloc::format!("the positive strides [1, {}]", dim_name::<CS>()),
            COLUMN_MAJOR
                .or_in_rust("add `copy` to a matrix as a data field")
                .if_written(COLUMN_MAJOR),
        )
    })
}

#[diagnostic::do_not_recommend]
impl<T, R, C, S> Importable for Matrix<T, R, C, S>
where
    Self: Storage,
{
    const SIGNATURE: &'static Signature = <Self as Storage>::SIGNATURE;
}

#[diagnostic::do_not_recommend]
impl<'a, 'v: 'a, T: Element, R: Dim, C: Dim, RS: Dim, CS: Dim> Adopt<TensorView<'v>>
    for MatrixView<'a, T, R, C, RS, CS>
{
    #[inline]
    fn adopt(source: &mut Incoming<TensorView<'v>>, fill: Fill) -> Result<Self, Error> {
        let (shape, tensor) = (shape::<T, R, C, _>(source, fill)?, source.descriptor()?);
        // SAFETY: a view's elements are alive and frozen for `'v`.
        let elements = unsafe { Strided::new(tensor) }?;
        let (first, strides) = (elements.lowest().as_ptr(), strides(&elements, tensor)?);
        // SAFETY: with no negative stride the lowest element is the first, so the shape and strides
        // reach only the tensor's valid `T`s, which are frozen for `'v`.
        Ok(Self::from_data(unsafe { ViewStorage::from_raw_parts(first, shape, strides) }))
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element, R: Dim, C: Dim, RS: Dim, CS: Dim> Adopt<TensorViewMut<'a>>
    for MatrixViewMut<'a, T, R, C, RS, CS>
{
    #[inline]
    fn adopt(source: &mut Incoming<TensorViewMut<'a>>, fill: Fill) -> Result<Self, Error> {
        let (shape, tensor) = (shape::<T, R, C, _>(source, fill)?, source.descriptor()?);
        // SAFETY: a mutable view's elements are alive and exclusive for `'a`.
        let elements = unsafe { Strided::new_mut(tensor) }?;
        let (first, strides) = (elements.lowest().as_ptr(), strides(&elements, tensor)?);
        source.take_borrow();
        // SAFETY: as for `MatrixView`. The elements are distinct and writable, and the source can no
        // longer reach them.
        Ok(Self::from_data(unsafe { ViewStorageMut::from_raw_parts(first, shape, strides) }))
    }
}

imports!(['a, T: Element, R: Dim, C: Dim, RS: Dim, CS: Dim] MatrixView<'a, T, R, C, RS, CS>, TensorView<'a>, "MatrixView");
imports!(['a, T: Element, R: Dim, C: Dim, RS: Dim, CS: Dim] MatrixViewMut<'a, T, R, C, RS, CS>, TensorViewMut<'a>, "MatrixViewMut");

/// Copies the elements, a column at a time.
fn columns<T: Element, S: Source>(source: &mut Incoming<S>, fill: Fill) -> Result<Vec<T>, Error> {
    Vec::copy_in(source, Fill { order: Order::ColumnMajor, ..fill })
}

#[diagnostic::do_not_recommend]
impl<T: Element, R: Dim, C: Dim, S: Source> CopyIn<S> for OnHeap<T, R, C>
where
    VecStorage<T, R, C>: nalgebra::RawStorage<T, R, C>,
{
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        let (down, across) = shape::<T, R, C, S>(source, fill)?;
        Ok(Self::from_data(VecStorage::new(down, across, columns(source, fill)?)))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, const R: usize, const C: usize, S: Source> CopyIn<S> for Inline<T, R, C> {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        shape::<T, Const<R>, Const<C>, S>(source, fill)?;
        let elements = columns::<T, S>(source, fill)?;
        let columns = array::from_fn(|column| array::from_fn(|row| elements[column * R + row]));
        Ok(Self::from_data(ArrayStorage(columns)))
    }
}
