//! Contiguous tensors as arrays with no nulls.

use alloc::sync::Arc;
use core::ptr::NonNull;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, FixedSizeListArray, PrimitiveArray};
use arrow_schema::Field;

use super::{not_numeric, numeric_types};
use crate::convert::import::{Adopt, CopyIn, Fill, Importable, Incoming, importable, imports};
use crate::error::error;
use crate::signature::Signature;
use crate::{Buffer, Element, Error, ManagedTensor, Source};

/// All the elements in one array. They are copied only if `fill` allows it and they cannot be adopted.
/// The tensor may have any rank unless `rank` gives one.
fn values<T: ArrowPrimitiveType<Native: Element>, S: Source>(
    source: &mut Incoming<S>,
    rank: Option<usize>,
    fill: Fill,
) -> Result<PrimitiveArray<T>, Error> {
    let signature =
        Signature::around(<Buffer<T::Native> as Importable>::SIGNATURE).shape_field(rank);
    let fill = source.check(&signature, fill, &mut [])?.fill();
    let elements = Arc::new(Buffer::<T::Native>::copy_in(source, fill)?);
    let (start, bytes) = (NonNull::from(&elements[..]).cast(), size_of_val(&elements[..]));
    // SAFETY: the buffer keeps these bytes alive and frozen, and Arrow never writes to a custom allocation.
    let buffer = unsafe { arrow_buffer::Buffer::from_custom_allocation(start, bytes, elements) };
    Ok(PrimitiveArray::new(buffer.into(), None))
}

fn primitive<T: ArrowPrimitiveType<Native: Element>, S: Source>(
    source: &mut Incoming<S>,
    fill: Fill,
) -> Result<PrimitiveArray<T>, Error> {
    if !(T::DATA_TYPE.is_integer() || T::DATA_TYPE.is_floating()) {
        return Err(not_numeric(&T::DATA_TYPE));
    }
    values(source, Some(1), fill)
}

fn any_values<S: Source>(source: &mut Incoming<S>, fill: Fill) -> Result<ArrayRef, Error> {
    let dtype = source.descriptor()?.dtype();
    macro_rules! import {
        ($($Type:ty),*) => {$(
            if dtype == <$Type as ArrowPrimitiveType>::Native::DTYPE {
                return Ok(Arc::new(values::<$Type, S>(source, None, fill)?));
            }
        )*};
    }
    numeric_types!(import);
    Err(error!(DataType, "expected integers or floats that Arrow has, got {dtype}: convert it"))
}

/// A numeric array inside one fixed-size list for each axis after the first.
fn nested<S: Source>(
    source: &mut Incoming<S>,
    fill: Fill,
    least_rank: usize,
) -> Result<ArrayRef, Error> {
    let tensor = source.descriptor()?.clone();
    let shape = tensor.layout().shape();
    if shape.len() < least_rank {
        return Err(error!(Rank, "expected a rank of {least_rank} or more, got {tensor}"));
    }
    if shape[1..].iter().any(|&size| i32::try_from(size).is_err()) {
        return Err(error!(Shape, "expected lists of at most {} values, got {tensor}", i32::MAX));
    }
    (1..shape.len()).rev().try_fold(any_values(source, fill)?, |values, k| {
        let field = Arc::new(Field::new_list_field(values.data_type().clone(), true));
        let len = shape[..k].iter().product::<i64>() as usize;
        let list =
            FixedSizeListArray::try_new_with_length(field, shape[k] as i32, values, None, len);
        Ok(Arc::new(list.map_err(|cause| error!(Shape, "{cause}"))?) as ArrayRef)
    })
}

fn any<S: Source>(source: &mut Incoming<S>, fill: Fill) -> Result<ArrayRef, Error> {
    nested(source, fill, 1)
}

fn list<S: Source>(source: &mut Incoming<S>, fill: Fill) -> Result<FixedSizeListArray, Error> {
    nested(source, fill, 2).map(|array| array.as_fixed_size_list().clone())
}

macro_rules! arrays {
    ($([$($generics:tt)*] $type:ty, $name:literal = $import:ident;)*) => {$(
        importable!([$($generics)*] $type;);

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Adopt<ManagedTensor> for $type {
            fn adopt(source: &mut Incoming<ManagedTensor>, fill: Fill) -> Result<Self, Error> {
                $import(source, fill)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<S: Source, $($generics)*> CopyIn<S> for $type {
            fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
                $import(source, fill)
            }
        }

        imports!([$($generics)*] $type, ManagedTensor, $name);
    )*};
}

arrays! {
    [T: ArrowPrimitiveType<Native: Element>] PrimitiveArray<T>, "PrimitiveArray" = primitive;
    [] FixedSizeListArray, "FixedSizeListArray" = list;
    [] ArrayRef, "ArrayRef" = any;
}
