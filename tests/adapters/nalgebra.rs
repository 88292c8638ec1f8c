use dlpack_runtime::{AsDlpack, AsDlpackMut, Device, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::assert_refused;
use dlpack_test_support::inputs::{address, on_device, packed, ramp, strided, values};
use nalgebra::{
    DMatrix, DMatrixView, DMatrixViewMut, DVector, DVectorView, Dyn, Matrix2x3, MatrixView2x3,
    RowVector3, Vector3, VectorView3,
};

type AnyView<'a> = DMatrixView<'a, f32, Dyn, Dyn>;

/// `[[0, 1, 2], [3, 4, 5]]`
fn matrix() -> DMatrix<f32> {
    DMatrix::from_row_slice(2, 3, &ramp(6))
}

#[test]
fn a_dynamic_matrix_exports_in_place_and_column_major() {
    let matrix = matrix();
    let first = address(matrix.as_ptr());
    let tensor = matrix.into_dlpack().unwrap();
    assert_eq!((tensor.shape(), tensor.strides()), (&[2, 3][..], &[1, 2][..]));
    assert_eq!((address(tensor.data_ptr()), tensor.is_read_only()), (first, false));
    assert_eq!(values::<f32>(&tensor.view()), ramp(6));
    assert_eq!(DMatrix::<f32>::zeros(0, 3).into_dlpack().unwrap().shape(), [0, 3]);
}

#[test]
fn a_static_matrix_is_read_from_where_it_moved() {
    let matrix = Matrix2x3::from_row_slice(&ramp(6));
    assert_eq!(address(matrix.as_dlpack().unwrap().data_ptr()), address(&matrix));
    let tensor = Box::new(matrix.into_dlpack().unwrap());
    assert_eq!((tensor.strides(), values(&tensor.view())), (&[1, 2][..], ramp(6)));
}

#[test]
fn only_a_column_vector_has_one_axis() {
    assert_eq!(Vector3::new(1, 2, 3).into_dlpack().unwrap().shape(), [3]);
    assert_eq!(DVector::from_vec(ramp(4)).into_dlpack().unwrap().shape(), [4]);
    assert_eq!(RowVector3::new(1, 2, 3).into_dlpack().unwrap().shape(), [1, 3]);
    assert_eq!(DMatrix::<f32>::zeros(4, 1).into_dlpack().unwrap().shape(), [4, 1]);
}

#[test]
fn a_vector_imports_from_one_axis_or_one_column() {
    for shape in [&[3][..], &[3, 1]] {
        let tensor = packed(ramp(3), shape);
        let vector = DVectorView::<f32>::from_dlpack(tensor.view()).unwrap();
        assert_eq!(address(vector.as_ptr()), address(tensor.data_ptr()));
        assert_eq!(
            VectorView3::<f32>::from_dlpack(tensor.view()).unwrap(),
            Vector3::new(0.0, 1.0, 2.0)
        );
    }
    let row = packed(ramp(3), &[1, 3]);
    let expected = "expected the shape [_] or [_, 1], got float32[1, 3]";
    assert_refused(DVectorView::<f32>::from_dlpack(row.view()), ErrorKind::Shape, expected);
}

#[test]
fn views_import_with_the_strides_that_their_type_allows() {
    let columns = matrix().into_dlpack().unwrap();
    assert_eq!(DMatrixView::<f32>::from_dlpack(columns.view()).unwrap(), matrix());
    assert_eq!(MatrixView2x3::<f32>::from_dlpack(columns.view()).unwrap(), matrix());

    let sliced = strided(ramp(12), &[2, 2], &[1, 6], 1);
    let view = DMatrixView::<f32>::from_dlpack(sliced.view()).unwrap();
    assert_eq!(view, DMatrix::from_row_slice(2, 2, &[1.0, 7.0, 2.0, 8.0]));
    assert_eq!(address(view.as_ptr()), address(sliced.data_ptr()));
    assert_eq!(view * DVector::from_vec(vec![1.0, 1.0]), DVector::from_vec(vec![8.0, 10.0]));
    let fixed = nalgebra::MatrixView2::<f32>::from_dlpack(sliced.view());
    assert_refused(fixed, ErrorKind::Layout, "strides [1, 2]");

    // The stride of an axis of size 1, or of an empty tensor, has no say.
    for (len, shape) in [(3, [1, 3]), (0, [0, 3]), (0, [3, 0])] {
        let tensor = packed(ramp(len), &shape);
        let view = DMatrixView::<f32>::from_dlpack(tensor.view()).unwrap();
        assert_eq!(view, DMatrix::from_vec(shape[0] as usize, shape[1] as usize, ramp(len)));
    }
}

#[test]
fn what_nalgebra_cannot_view_is_refused_without_a_panic() {
    for (strides, offset) in [([3, 1], 0), ([0, 1], 0), ([1, 0], 0), ([-1, 2], 1), ([1, -2], 4)] {
        let tensor = strided(ramp(6), &[2, 3], &strides, offset);
        assert_refused(
            AnyView::from_dlpack(tensor.view()),
            ErrorKind::Layout,
            "positive strides [1, _]",
        );
    }
    let tall = packed(ramp(6), &[3, 2]);
    assert_refused(MatrixView2x3::<f32>::from_dlpack(tall.view()), ErrorKind::Shape, "[2, 3]");
    assert_refused(DMatrixView::<i32>::from_dlpack(tall.view()), ErrorKind::DataType, "int32");
    assert_refused(AnyView::from_dlpack(packed(ramp(6), &[6]).view()), ErrorKind::Rank, "[_, _]");
    let far = on_device(Device::cuda(0), &[2, 2]);
    assert_refused(AnyView::from_dlpack(far.view()), ErrorKind::Device, "cuda:0");
}

#[test]
fn a_mutable_view_writes_through() {
    let mut matrix = matrix();
    let (mut top, mut bottom) = matrix.rows_range_pair_mut(0..1, 1..2);
    let lent = top.as_dlpack_mut().unwrap();
    assert_eq!(lent.shape(), [1, 3]);
    let mut view = DMatrixViewMut::<f32>::from_dlpack(lent).unwrap();
    bottom.fill(-1.0);
    view[(0, 2)] = 20.0;
    assert_eq!(matrix, DMatrix::from_row_slice(2, 3, &[0.0, 1.0, 20.0, -1.0, -1.0, -1.0]));
}

#[test]
fn no_slice_spans_the_gaps_of_a_view() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_, _], strides = [_, self.1])]
    struct Span<'a>(#[dlpack(data)] &'a [f32], usize);

    let matrix = matrix();
    let row = matrix.rows(1, 1);
    assert_eq!(values::<f32>(&row.as_dlpack().unwrap()), [3.0, 4.0, 5.0]);
    let span = Span::from_dlpack(row.as_dlpack().unwrap()).map(|span| (span.0, span.1));
    assert_refused(span, ErrorKind::Layout, "borrowed elsewhere");
}

#[test]
fn a_matrix_is_a_data_field_and_imports_by_copy() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [2, _])]
    struct Dynamic(#[dlpack(data, copy)] DMatrix<f32>);
    #[derive(FromDlpack)]
    struct Fixed(#[dlpack(data, copy)] Matrix2x3<f32>);

    let backwards = || strided(ramp(6).into_iter().rev().collect(), &[2, 3], &[-3, -1], 5);
    assert_eq!(Fixed::from_dlpack(backwards()).unwrap().0, matrix());
    let dynamic = Dynamic::from_dlpack(backwards()).unwrap();
    assert_eq!(dynamic.0, matrix());
    let first = address(dynamic.0.as_ptr());
    assert_eq!(address(dynamic.into_dlpack().unwrap().data_ptr()), first);
    assert_refused(Dynamic(DMatrix::zeros(3, 3)).into_dlpack(), ErrorKind::Shape, "[2, _]");
    assert_refused(Fixed::from_dlpack(packed(ramp(4), &[2, 2])), ErrorKind::Shape, "[2, 3]");
}
