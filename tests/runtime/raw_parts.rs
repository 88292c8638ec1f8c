//! Another library's strided views, in and out by a pointer, a shape and strides.

use std::mem::MaybeUninit;
use std::ptr;

use dlpack_runtime::element::UncheckedBool;
use dlpack_runtime::{
    DeviceSlice, DeviceSliceMut, Element, Error, ErrorKind, FromDlpack, IntoDlpack, TensorView,
    TensorViewMut,
};
use dlpack_test_support::header::{Header, UNMAPPED};
use dlpack_test_support::{assert_refused, values};

/// Lends the part of `all` that starts at `first`. Each caller stays inside it, or is refused.
fn lend<'a, T: Element>(
    all: &'a [T],
    first: usize,
    shape: &[usize],
    strides: &[isize],
) -> Result<TensorView<'a>, Error> {
    // SAFETY: the elements are those of the slice.
    unsafe { TensorView::from_raw_parts(all.as_ptr().wrapping_add(first), shape, strides) }
}

fn lend_mut<'a, T: Element>(
    all: &'a mut [T],
    shape: &[usize],
    strides: &[isize],
) -> Result<TensorViewMut<'a>, Error> {
    // SAFETY: as in `lend`, and the slice is exclusive.
    unsafe { TensorViewMut::from_raw_parts(all.as_mut_ptr(), shape, strides) }
}

fn parts<T: Element>(view: &TensorView<'_>) -> Result<(*const T, Vec<usize>, Vec<isize>), Error> {
    view.to_raw_parts()
}

#[test]
fn any_layout_comes_back_as_it_went() {
    let all: Vec<i32> = (0..6).collect();
    let cases = [
        (0, &[2, 3][..], &[3, 1][..], &[0, 1, 2, 3, 4, 5][..]),
        (0, &[3, 2], &[1, 3], &[0, 3, 1, 4, 2, 5]),
        (5, &[2, 2], &[-3, -2], &[5, 3, 2, 0]),
        (1, &[2, 2], &[0, 4], &[1, 5, 1, 5]),
        (2, &[2], &[3], &[2, 5]),
        (4, &[], &[], &[4]),
    ];
    for (first, shape, strides, elements) in cases {
        let view = lend(&all, first, shape, strides).unwrap();
        assert_eq!(values::<i32>(view.clone()), elements);
        assert_eq!(parts(&view).unwrap(), (&raw const all[first], shape.into(), strides.into()));
    }
}

#[test]
fn sizes_and_strides_count_whole_elements() {
    let pixels = [[0_u8, 1, 2], [3, 4, 5], [6, 7, 8]];
    let view = lend(&pixels, 2, &[2], &[-2]).unwrap();
    assert_eq!((view.shape(), view.strides()), (&[2, 3][..], &[-6, 1][..]));
    assert_eq!(parts(&view).unwrap(), (&raw const pixels[2], vec![2], vec![-2]));
    assert_refused(parts::<[u8; 2]>(&view), ErrorKind::Shape, "uint8[2, 3]");

    let planar = lend(pixels.as_flattened(), 0, &[3, 3], &[1, 3]).unwrap();
    assert_refused(parts::<[u8; 3]>(&planar), ErrorKind::Layout, "whole, packed elements");
}

#[test]
fn an_empty_view_takes_any_pointer_and_gives_an_aligned_one() {
    // SAFETY: there are no elements.
    let view = unsafe { TensorViewMut::from_raw_parts(ptr::null_mut::<f64>(), [0, 3], [7, -9]) };
    let (first, shape, strides) = view.unwrap().into_raw_parts::<f64, [u8; 2], [u8; 2]>().unwrap();
    assert!(!first.is_null() && first.is_aligned());
    assert_eq!((shape, strides), ([0, 3], [0, 0]));
}

#[test]
fn malformed_parts_are_refused() {
    let mut all = [0_i32; 4];
    assert_refused(lend(&all, 0, &[2, 2], &[1]), ErrorKind::Rank, "one stride for each");
    assert_refused(lend(&all, 0, &[1; 65], &[1; 65]), ErrorKind::Rank, "64");
    assert_refused(lend(&all, 0, &[usize::MAX], &[0]), ErrorKind::Shape, "64 signed bits");
    assert_refused(lend(&all, 0, &[3], &[isize::MAX]), ErrorKind::Malformed, "overflow");
    assert_refused(lend_mut(&mut all, &[2, 2], &[1, 1]), ErrorKind::Layout, "overlap");
    // SAFETY: each is refused before any element is reached.
    let at =
        |first: *const i32, size: i32| unsafe { TensorView::from_raw_parts(first, [size], [1]) };
    assert_refused(at(all.as_ptr(), -1), ErrorKind::Malformed, "0 or more");
    assert_refused(at(ptr::null(), 1), ErrorKind::Malformed, "null");
    assert_refused(at(all.as_ptr().wrapping_byte_add(1), 1), ErrorKind::Alignment, "aligned");
}

#[test]
fn a_tensor_that_does_not_suit_gives_no_pointer() {
    let all = [0_i32; 4];
    let reversed = lend(&all, 3, &[4], &[-1]).unwrap();
    assert_refused(parts::<u32>(&reversed), ErrorKind::DataType, "uint32");
    assert_refused(reversed.to_raw_parts::<i32, [u8; 2], Vec<i8>>(), ErrorKind::Rank, "int32[4]");
    assert_refused(reversed.to_raw_parts::<i32, [u8; 1], [u8; 1]>(), ErrorKind::Layout, "negative");
    assert!(reversed.copy().unwrap().view().to_raw_parts::<i32, [u8; 1], [u8; 1]>().is_ok());
    let long = lend(&all, 0, &[256], &[0]).unwrap();
    assert_refused(long.to_raw_parts::<i32, [u8; 1], [u8; 1]>(), ErrorKind::Shape, "fit `u8`");

    assert_refused(parts::<f32>(&Header::matrix(2).produce().view()), ErrorKind::Device, "cuda");
    let misaligned = Header { data: UNMAPPED + 2, ..Header::matrix(1) }.produce();
    assert_refused(parts::<f32>(&misaligned.view()), ErrorKind::Alignment, "aligned");
}

#[test]
fn nothing_spans_the_gaps() {
    #[derive(FromDlpack)]
    #[allow(dead_code)]
    struct Flat<S>(#[dlpack(data)] S, #[dlpack(shape)] [usize; 1], #[dlpack(strides)] [usize; 1]);

    // valgrind would report a use of the gap.
    let mut all = [MaybeUninit::new(1_u8), MaybeUninit::uninit(), MaybeUninit::new(3)];
    // SAFETY: the two elements are initialised, and only the view uses them.
    let view = unsafe { TensorViewMut::from_raw_parts(all.as_mut_ptr().cast::<u8>(), [2], [2]) };
    let mut view = view.unwrap();
    assert_eq!(values::<u8>(view.view()), [1, 3]);
    assert_refused(Flat::<&[u8]>::from_dlpack(view.view()), ErrorKind::Layout, "gaps");
    assert_refused(Flat::<DeviceSlice<u8>>::from_dlpack(view.view()), ErrorKind::Layout, "gaps");
    assert_refused(Flat::<&mut [u8]>::from_dlpack(view.view_mut()), ErrorKind::Layout, "gaps");
    assert_refused(Flat::<DeviceSliceMut<u8>>::from_dlpack(view), ErrorKind::Layout, "gaps");
}

#[test]
fn a_view_with_no_gaps_is_a_slice() {
    let mut all = [1_u16, 2, 3, 4];
    lend_mut(&mut all, &[2, 2], &[2, 1]).unwrap().into_slice::<u16>().unwrap()[1] = 9;
    assert_eq!(lend(&all, 0, &[4], &[1]).unwrap().as_slice::<u16>().unwrap(), [1, 9, 3, 4]);
}

#[test]
fn bools_are_checked_and_their_gaps_are_not() {
    let bytes = [1, 7, 0].map(UncheckedBool);
    assert!(parts::<bool>(&lend(&bytes, 0, &[2], &[2]).unwrap()).is_ok());
    assert_refused(parts::<bool>(&lend(&bytes, 0, &[3], &[1]).unwrap()), ErrorKind::Value, "7");

    let mut mask = vec![true].into_dlpack().unwrap();
    let unchecked = mask.view_mut().unwrap().into_raw_parts::<UncheckedBool, [u8; 1], [u8; 1]>();
    assert_refused(unchecked, ErrorKind::DataType, "not as bytes");
    let (first, ..) = mask.view_mut().unwrap().into_raw_parts::<bool, [u8; 1], [u8; 1]>().unwrap();
    // SAFETY: the element is writable for as long as `mask` was borrowed.
    unsafe { first.write(false) };
    assert_eq!(values::<bool>(mask.view()), [false]);
}
