//! One generic type for owners and views, like rten-tensor's `TensorBase`. The derives serve the storage that
//! they know, beside impls written by hand for the library's own views.

use std::marker::PhantomData;
use std::sync::Arc;

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, Element, Error, ErrorKind, FromDlpack, IntoDlpack, TensorView,
    TensorViewMut,
};
use dlpack_test_support::*;

#[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
#[dlpack(shape = self.axes.0, strides = self.axes.1, try_from = Parts<S>)]
struct Array<S, const N: usize> {
    #[dlpack(data)]
    storage: S,
    axes: ([usize; N], [usize; N]),
}

#[derive(FromDlpack)]
struct Parts<S>(#[dlpack(data)] S, #[dlpack(shape)] Vec<usize>, #[dlpack(strides)] Vec<usize>);

impl<S, const N: usize> TryFrom<Parts<S>> for Array<S, N> {
    type Error = String;

    fn try_from(Parts(storage, shape, strides): Parts<S>) -> Result<Self, String> {
        let fixed = |list: Vec<usize>| list.try_into().map_err(|_| format!("not {N} axes"));
        Ok(Self { storage, axes: (fixed(shape)?, fixed(strides)?) })
    }
}

/// The first of an array's elements, which are exclusive for `'a`. The gaps may be another view's.
struct Lent<'a, T>(*mut T, PhantomData<&'a mut T>);

type View<'a, T, const N: usize> = Array<Lent<'a, T>, N>;

impl<T: Element, const N: usize> AsDlpack for View<'_, T, N> {
    fn as_dlpack(&self) -> Result<TensorView<'_>, Error> {
        // SAFETY: the array borrows these elements, and `&self` keeps it from writing to them.
        unsafe { TensorView::from_raw_parts(self.storage.0, self.axes.0, self.axes.1) }
    }
}

impl<T: Element, const N: usize> AsDlpackMut for View<'_, T, N> {
    fn as_dlpack_mut(&mut self) -> Result<TensorViewMut<'_>, Error> {
        // SAFETY: these elements are the array's alone, and `&mut self` lends them on.
        unsafe { TensorViewMut::from_raw_parts(self.storage.0, self.axes.0, self.axes.1) }
    }
}

impl<'a, T: Element, const N: usize> FromDlpack<TensorViewMut<'a>> for View<'a, T, N> {
    fn from_dlpack(view: TensorViewMut<'a>) -> Result<Self, Error> {
        let (first, shape, strides) = view.into_raw_parts()?;
        Ok(Self { storage: Lent(first, PhantomData), axes: (shape, strides) })
    }
}

#[test]
fn owned_shared_and_adopted_storage_cross_by_the_derives() {
    let (storage, axes) = (ramp::<i32>(6), ([3, 2], [1, 3]));
    let start = storage.as_ptr().addr();
    let (output, drops) = counted(Array { storage, axes }.into_dlpack().unwrap());
    assert_eq!((address(&output), output.is_read_only()), (start, false));
    let adopted = Array::<Buffer<i32>, 2>::from_dlpack(output).unwrap();
    assert_eq!((adopted.storage.as_ptr().addr(), adopted.axes), (start, axes));

    let storage = Arc::new(adopted.storage);
    let output = Array { storage: Arc::clone(&storage), axes }.into_dlpack().unwrap();
    assert_eq!((address(&output), output.is_read_only()), (start, true));
    drop(storage);
    assert_eq!((values::<i32>(output.view()), drops.count()), (vec![0, 3, 1, 4, 2, 5], 0));
    drop(output);
    assert_eq!(drops.count(), 1);

    refuses::<Array<Buffer<i32>, 2>>(tensor(vec![1], &[]), ErrorKind::Check, "not 2 axes");
}

#[test]
fn a_view_of_the_same_type_crosses_by_its_raw_parts() {
    let mut owner = Array { storage: ramp::<i32>(6), axes: ([2, 2], [3, 1]) };
    let start = owner.storage.as_ptr().addr();
    let mut view = View::<i32, 2>::from_dlpack(owner.as_dlpack_mut().unwrap()).unwrap();
    assert_eq!(values::<i32>(view.as_dlpack().unwrap()), [0, 1, 3, 4]);

    view.axes.0 = [1, 2];
    let row = view.as_dlpack_mut().unwrap().into_slice::<i32>().unwrap();
    assert_eq!(row.as_ptr().addr(), start);
    row[1] = 10;
    assert_eq!(owner.storage, [0, 10, 2, 3, 4, 5]);
}
