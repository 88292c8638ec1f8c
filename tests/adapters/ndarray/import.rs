use dlpack_runtime::element::UncheckedBool;
use dlpack_runtime::{AsDlpack, AsDlpackMut, DataType, Device, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::inputs::{
    address, on_device, packed, ramp, reinterpreted, strided, values,
};
use dlpack_test_support::{assert_refused, never};
use ndarray::{
    ArcArray2, Array, Array2, ArrayView0, ArrayView1, ArrayView2, ArrayView3, ArrayViewD,
    ArrayViewMut1, ArrayViewMut2, ArrayViewMut3, ArrayViewMutD, IxDyn, Slice, array, s,
};

#[test]
fn every_slicing_comes_back_as_the_same_view() {
    let slices = [
        (0, None, 1),
        (1, None, 2),
        (0, None, -1),
        (0, None, -2),
        (2, Some(3), 1),
        (1, Some(1), 1),
    ];
    let slices = slices.map(|(start, end, step)| Slice::new(start, end, step));
    let mut cube = Array::from_shape_vec(IxDyn(&[3, 4, 5]), ramp(60)).unwrap();
    for choice in 0..slices.len().pow(3) {
        let pick = |axis: u32| slices[choice / slices.len().pow(axis) % slices.len()];
        let part = cube.slice_each_axis_mut(|axis| pick(axis.axis.0 as u32));
        let mut part = part.permuted_axes(IxDyn(&[[0, 1, 2], [2, 0, 1], [1, 0, 2]][choice % 3]));
        let (expected, first) = (part.to_owned(), part.as_ptr());

        let view = ArrayViewD::<f32>::from_dlpack(part.as_dlpack().unwrap()).unwrap();
        assert_eq!(view, expected);
        assert!(view.is_empty() || view.as_ptr() == first);

        let view = ArrayViewMutD::<f32>::from_dlpack(part.as_dlpack_mut().unwrap());
        view.unwrap().mapv_inplace(|value| value + 1.0);
        assert_eq!(part, expected + 1.0);
    }
}

#[test]
fn empty_tensors_scalars_and_broadcasts_import() {
    let mut empty = packed(Vec::<f32>::new(), &[2, 0, 3]);
    assert_eq!(ArrayView3::<f32>::from_dlpack(empty.view()).unwrap().dim(), (2, 0, 3));
    let view = ArrayViewMut3::<f32>::from_dlpack(empty.view_mut().unwrap()).unwrap();
    assert_eq!(view.slice(s![1, .., 2]).len(), 0);

    assert_eq!(ArrayView0::<i8>::from_dlpack(packed(vec![5_i8], &[]).view()).unwrap()[()], 5);

    let rows = strided(ramp(2), &[2, 2], &[0, 1], 0);
    assert_eq!(
        ArrayView2::<f32>::from_dlpack(rows.view()).unwrap(),
        array![[0.0, 1.0], [0.0, 1.0]]
    );
}

#[test]
fn a_wrong_tensor_is_refused_by_its_cause() {
    let tensor = packed(ramp(6), &[2, 3]);
    let expected = "cannot import ArrayView: expected float64[_, _], got float32[2, 3]";
    assert_refused(ArrayView2::<f64>::from_dlpack(tensor.view()), ErrorKind::DataType, expected);
    assert_refused(ArrayView1::<f32>::from_dlpack(tensor.view()), ErrorKind::Rank, "float32[_]");
    let far = on_device(Device::cuda(0), &[4]);
    assert_refused(ArrayView1::<f32>::from_dlpack(far.view()), ErrorKind::Device, "cuda:0");

    let mut header = tensor.view().with_raw(|raw| *raw);
    let mut shape = [1_i64, 1];
    (header.shape, header.strides, header.byte_offset) =
        (shape.as_mut_ptr(), std::ptr::null_mut(), 1);
    // SAFETY: the one element lies inside `tensor`, which is not written.
    let odd = unsafe { dlpack_runtime::TensorView::from_raw(&header) }.unwrap();
    assert_refused(ArrayView2::<f32>::from_dlpack(odd), ErrorKind::Alignment, "aligned to 4");
}

#[test]
fn an_element_takes_the_last_axis_if_it_is_packed() {
    let tensor = strided(ramp(12), &[2, 3], &[-6, 1], 6);
    let points = ArrayView1::<[f32; 3]>::from_dlpack(tensor.view()).unwrap();
    assert_eq!(points.to_vec(), [[6.0, 7.0, 8.0], [0.0, 1.0, 2.0]]);

    for strides in [[1, 2], [4, 1]] {
        let tensor = strided(ramp(12), &[2, 3], &strides, 0);
        assert_refused(
            ArrayView1::<[f32; 3]>::from_dlpack(tensor.view()),
            ErrorKind::Layout,
            "whole",
        );
    }
    let scalar = packed(ramp(1), &[]);
    assert_refused(ArrayViewD::<[f32; 3]>::from_dlpack(scalar.view()), ErrorKind::Rank, "[3]");
    let pairs = packed(ramp(4), &[2, 2]);
    assert_refused(ArrayViewD::<[f32; 3]>::from_dlpack(pairs.view()), ErrorKind::Shape, "[_, 3]");
}

#[test]
fn booleans_are_checked_but_their_gaps_are_not() {
    let bools = |shape: &[i64], strides: &[i64]| {
        reinterpreted(&[1, 255, 0, 2], DataType::BOOL, shape, strides)
    };
    let even = bools(&[2], &[2]);
    assert_eq!(ArrayView1::<bool>::from_dlpack(even.view()).unwrap(), array![true, false]);
    for bad in [bools(&[4], &[1]), bools(&[2], &[3])] {
        assert_refused(ArrayView1::<bool>::from_dlpack(bad.view()), ErrorKind::Value, "0 or 1");
        assert!(ArrayView1::<UncheckedBool>::from_dlpack(bad.view()).is_ok());
    }
    let vast = bools(&[1 << 60, 2], &[0, 2]);
    assert_eq!(
        ArrayView2::<bool>::from_dlpack(vast.view()).unwrap().row(1 << 59),
        array![true, false]
    );

    let mut mask = vec![true].into_dlpack().unwrap();
    let bytes = ArrayViewMut1::<UncheckedBool>::from_dlpack(mask.view_mut().unwrap());
    assert_refused(bytes, ErrorKind::DataType, "as `bool`");
}

#[test]
fn views_are_data_fields() {
    #[derive(AsDlpack, FromDlpack)]
    #[dlpack(shape = [count, 2])]
    struct Pairs<'a> {
        #[dlpack(data)]
        view: ArrayView2<'a, f32>,
        count: usize,
    }

    let tensor = strided(ramp(6), &[3, 2], &[1, 3], 0);
    let pairs = Pairs::from_dlpack(tensor.view()).unwrap();
    assert_eq!((pairs.count, pairs.view.row(2).to_vec()), (3, vec![2.0, 5.0]));
    assert_eq!(pairs.as_dlpack().unwrap().data_ptr(), tensor.data_ptr());
}

#[test]
fn a_mutable_view_that_a_check_rejects_serves_the_next_variant() {
    #[derive(FromDlpack)]
    #[dlpack(check = never)]
    struct Picky<'a>(#[dlpack(data)] ArrayViewMut2<'a, f32>);

    #[derive(FromDlpack)]
    enum Either<'a> {
        Picky(Picky<'a>),
        Any(ArrayViewMut2<'a, f32>),
    }

    let mut tensor = strided(ramp(6), &[2, 2], &[-3, 2], 3);
    match Either::from_dlpack(tensor.view_mut().unwrap()).unwrap() {
        Either::Picky(Picky(view)) => panic!("the check passed {view}"),
        Either::Any(mut view) => view[[0, 1]] = 50.0,
    }
    assert_eq!(values::<f32>(&tensor.view()), [3.0, 50.0, 0.0, 2.0]);
}

#[test]
fn copy_fills_an_owned_array() {
    #[derive(FromDlpack)]
    struct Owned(#[dlpack(data, copy)] Array2<f32>);
    #[derive(FromDlpack)]
    struct Shared(#[dlpack(data, copy)] ArcArray2<f32>);

    let tensor = strided(ramp(6), &[2, 2], &[-1, 4], 1);
    let first = address(tensor.data_ptr());
    let Owned(array) = Owned::from_dlpack(tensor).unwrap();
    assert_eq!(array, array![[1.0, 5.0], [0.0, 4.0]]);
    assert_ne!(address(array.as_ptr()), first);
    assert_eq!(Shared::from_dlpack(packed(ramp(0), &[0, 3])).unwrap().0.dim(), (0, 3));
    assert_refused(Owned::from_dlpack(packed(ramp(2), &[2])), ErrorKind::Rank, "[_, _]");
}
