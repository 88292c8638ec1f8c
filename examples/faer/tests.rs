//! The adapter against faer itself. `tests/sanitize` runs these under AddressSanitizer.

#![forbid(unsafe_code)]

use std::sync::Barrier;
use std::thread;

use dlpack_faer::{Owned, mat_mut, mat_ref, view, view_mut};
use dlpack_runtime::element::UncheckedBool;
use dlpack_runtime::{Buffer, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;
use faer::{Mat, MatRef};

/// Flat storage over the whole span of a matrix, its gaps included.
#[derive(FromDlpack)]
#[allow(dead_code)]
struct Span<S>(#[dlpack(data)] S, #[dlpack(shape)] [usize; 2], #[dlpack(strides)] [usize; 2]);

/// Each element is ten times its row, plus its column.
fn numbered(rows: usize, columns: usize) -> Mat<f64> {
    Mat::from_fn(rows, columns, |row, column| (10 * row + column) as f64)
}

fn by_rows(matrix: MatRef<'_, f64>) -> Vec<f64> {
    matrix.row_iter().flat_map(|row| row.iter().copied()).collect()
}

#[test]
fn a_view_crosses_both_ways_at_its_own_address() {
    let matrix = numbered(3, 4);
    let whole = matrix.as_ref();
    for part in [
        whole,
        whole.transpose(),
        whole.reverse_rows(),
        whole.reverse_cols().transpose(),
        whole.reverse_rows_and_cols(),
        whole.submatrix(1, 1, 2, 2),
        whole.row(2).as_mat(),
        whole.diagonal().column_vector().as_mat(),
        MatRef::from_repeated_ref(&matrix[(1, 2)], 2, 3),
    ] {
        let tensor = view(part).unwrap();
        assert_eq!(tensor.data_ptr().cast_const().cast(), part.as_ptr());
        assert_eq!(tensor.shape(), [part.nrows() as i64, part.ncols() as i64]);
        assert_eq!(values::<f64>(tensor.clone()), by_rows(part));

        let back = mat_ref::<f64>(tensor).unwrap();
        assert_eq!((back.as_ptr(), back.shape()), (part.as_ptr(), part.shape()));
        assert_eq!(by_rows(back), by_rows(part));
    }
}

#[test]
fn a_write_through_either_side_reaches_the_other() {
    let mut matrix = numbered(2, 3);
    let turned = view_mut(matrix.as_mut().reverse_rows_mut().transpose_mut()).unwrap();
    mat_mut::<f64>(turned).unwrap()[(2, 0)] = -1.0;
    let mut column = view_mut(matrix.col_mut(0).as_mat_mut()).unwrap();
    column.as_mut_slice::<f64>().unwrap().fill(7.0);
    assert_eq!(by_rows(matrix.as_ref()), [7.0, 1.0, 2.0, 7.0, 11.0, -1.0]);

    let mut corners = strided(ramp::<f64>(6), &[2, 2], &[-3, 2], 3);
    let first = corners.data_ptr();
    let mut borrowed = mat_mut::<f64>(corners.view_mut().unwrap()).unwrap();
    assert_eq!((borrowed.as_ptr_mut().cast(), borrowed[(0, 1)]), (first, 5.0));
    borrowed.as_mut().row_mut(1).fill(9.0);
    assert_eq!(values::<f64>(corners.view()), [3.0, 5.0, 9.0, 9.0]);
}

#[test]
fn an_empty_view_keeps_its_shape() {
    let mut matrix = numbered(3, 4);
    for (rows, columns) in [(0, 0), (0, 4), (3, 0)] {
        let part = matrix.as_mut().submatrix_mut(3 - rows, 4 - columns, rows, columns);
        let tensor = view_mut(part.reverse_rows_and_cols_mut()).unwrap();
        assert!(tensor.is_empty() && tensor.data_ptr().is_null());
        let mut back = mat_mut::<f64>(tensor).unwrap();
        back.fill(1.0);
        assert!(back.shape() == (rows, columns) && back.as_ptr().is_aligned());

        let owned = Owned::from(numbered(rows, columns)).into_dlpack().unwrap();
        assert_eq!(mat_ref::<f64>(owned.view()).unwrap().shape(), (rows, columns));
    }
    assert_eq!(by_rows(matrix.as_ref()), by_rows(numbered(3, 4).as_ref()));
}

/// The rows of each half lie in the gaps of the other.
#[test]
fn a_submatrix_leaves_its_mutable_neighbour_alone() {
    let mut matrix = numbered(4, 3);
    let (top, bottom) = matrix.as_mut().split_at_row_mut(2);
    let (mut top, bottom) = (view_mut(top).unwrap(), view_mut(bottom).unwrap());
    assert!(top.overlaps(&bottom.view()));
    assert_refused(Span::<&[f64]>::from_dlpack(top.view()), ErrorKind::Layout, "gaps");
    assert_refused(Span::<&mut [f64]>::from_dlpack(top.view_mut()), ErrorKind::Layout, "gaps");

    let together = Barrier::new(2);
    thread::scope(|scope| {
        scope.spawn(|| {
            together.wait();
            mat_mut::<f64>(bottom).unwrap().fill(-1.0);
        });
        together.wait();
        assert_eq!(values::<f64>(top.view()), [0.0, 1.0, 2.0, 10.0, 11.0, 12.0]);
        mat_mut::<f64>(top).unwrap().fill(1.0);
    });
    assert_eq!(by_rows(matrix.as_ref()), [[1.0; 6], [-1.0; 6]].concat());
}

#[test]
fn only_the_bools_of_a_submatrix_are_checked() {
    let bytes = Mat::from_fn(3, 2, |row, _| UncheckedBool(row as u8));
    let mask = mat_ref::<bool>(view(bytes.subrows(0, 2)).unwrap()).unwrap();
    assert_eq!([mask[(0, 1)], mask[(1, 1)]], [false, true]);
    assert_refused(mat_ref::<bool>(view(bytes.as_ref()).unwrap()), ErrorKind::Value, "0 or 1");
}

#[test]
fn a_tensor_that_is_no_such_matrix_is_refused() {
    let cube = tensor(ramp::<f64>(8), &[2, 2, 2]);
    assert_refused(
        mat_ref::<f64>(cube.view()),
        ErrorKind::Rank,
        "float64[_, _], got float64[2, 2, 2]",
    );
    let singles = tensor(ramp::<f32>(4), &[2, 2]);
    assert_refused(mat_ref::<f64>(singles.view()), ErrorKind::DataType, "got float32[2, 2]");
}

#[test]
fn an_owned_matrix_is_given_away_with_its_padding_zeroed() {
    // The rows that are cut off become padding, which is then known not to be zero.
    let mut matrix = Mat::from_fn(8, 2, |_, _| 5.0_f64);
    matrix.truncate(3, 2);
    let first = matrix.as_ptr();
    let tensor = Owned::from(matrix).into_dlpack().unwrap();
    assert_eq!((tensor.shape(), tensor.strides()), (&[3, 2][..], &[1, 8][..]));
    assert!(!tensor.is_read_only());

    let Span(span, ..) = Span::<Buffer<f64>>::from_dlpack(tensor).unwrap();
    assert_eq!(span.as_ptr(), first);
    assert_eq!(*span, [5.0, 5.0, 5.0, 0.0, 0.0, 0.0, 0.0, 0.0, 5.0, 5.0, 5.0]);
}
