//! Arrays as read-only tensors.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, FixedSizeListArray, PrimitiveArray};

use super::{ANY, not_numeric, numeric_types, primitive};
use crate::convert::Container;
use crate::convert::export::{self, Metadata, Storage, exports};
use crate::error::error;
use crate::signature::Signature;
use crate::tensor::{Loan, Region};
use crate::value::{Axes, MAX_RANK};
use crate::{AsDlpack, Element, Error, TensorView};

fn lend<'a>(mut array: &'a dyn Array, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
    let (mut shape, mut rank) = ([array.len() as i64; MAX_RANK], 1);
    // A sliced list has sliced its values too, so no level has an offset.
    while let Some(list) = array.as_fixed_size_list_opt() {
        check_no_nulls(list)?;
        Axes::check_rank(rank + 1)?;
        shape[rank] = list.value_length().into();
        (array, rank) = (list.values().as_ref(), rank + 1);
    }
    let values = values(array)?;
    check_no_nulls(array)?;
    let own = Metadata { shape: Some(&shape[..rank]), ..outer.inner(&Signature::UNKNOWN) };
    outer.constrain(own.lay_out(values)?)
}

fn values(array: &dyn Array) -> Result<Region<'_>, Error> {
    macro_rules! downcast {
        ($($Type:ty),*) => {$(
            if let Some(array) = array.as_primitive_opt::<$Type>() {
                return Ok(Region::shared(array.values()));
            }
        )*};
    }
    numeric_types!(downcast);
    Err(not_numeric(array.data_type()))
}

fn check_no_nulls(array: &dyn Array) -> Result<(), Error> {
    match array.null_count() {
        0 => Ok(()),
        nulls => {
            Err(error!(Value, "expected an array with no nulls, got {nulls}: fill or drop them"))
        }
    }
}

macro_rules! storage {
    ($([$($generics:tt)*] $type:ty, $name:literal = $signature:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Storage for $type {
            const SIGNATURE: &'static Signature = &$signature;

            fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                lend(self, outer)
            }
        }

        exports!([$($generics)*] $type, $name: IntoDlpack, AsDlpack);
    )*};
}

storage! {
    [T: ArrowPrimitiveType<Native: Element>] PrimitiveArray<T>, "PrimitiveArray" = primitive::<T>();
    [] FixedSizeListArray, "FixedSizeListArray" = ANY;
    [] ArrayRef, "ArrayRef" = ANY;
}

impl AsDlpack for dyn Array + '_ {
    fn as_dlpack(&self) -> Result<TensorView<'_>, Error> {
        export::as_dlpack(lend(self, &Metadata::NONE), "an Arrow array")
    }
}

impl<T: ArrowPrimitiveType> Container for PrimitiveArray<T> {}
