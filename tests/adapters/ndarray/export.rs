use dlpack_runtime::{AsDlpack, AsDlpackMut, DataType, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::assert_refused;
use dlpack_test_support::inputs::{address, ramp, values};
use ndarray::{Array, Array2, Array3, ArrayRef2, ArrayView2, CowArray, IxDyn, arr0, array, s};

fn cube() -> Array3<f32> {
    Array::from_shape_vec((2, 3, 4), ramp(24)).unwrap()
}

#[test]
fn an_array_exports_in_place_whatever_its_strides() {
    let arrays = [
        cube(),
        cube().reversed_axes(),
        cube().permuted_axes([1, 0, 2]),
        cube().slice_move(s![1.., 1.., ..]),
        cube().slice_move(s![.., ..;2, 1..;2]),
        cube().slice_move(s![..;-1, .., ..;-3]),
    ];
    for array in arrays {
        let (first, expected) = (address(array.as_ptr()), Vec::from_iter(array.iter().copied()));
        let shape = Vec::from_iter(array.shape().iter().map(|&size| size as i64));
        let tensor = array.into_dlpack().unwrap();
        assert_eq!((address(tensor.data_ptr()), tensor.shape()), (first, &shape[..]));
        assert_eq!(values::<f32>(&tensor.view()), expected);
        assert!(!tensor.is_read_only());
    }
}

#[test]
fn empty_arrays_and_scalars_export() {
    let empty = cube().slice_move(s![.., 3.., ..]).into_dlpack().unwrap();
    assert_eq!((empty.shape(), empty.data_ptr().is_null()), (&[2, 0, 4][..], true));
    let scalar = arr0(7_i64).into_dlpack().unwrap();
    assert_eq!((scalar.shape(), values::<i64>(&scalar.view())), (&[][..], vec![7]));
}

#[test]
fn too_many_axes_are_refused() {
    let deep = Array::<u8, _>::zeros(IxDyn(&[1; 65]));
    assert_refused(deep.into_dlpack(), ErrorKind::Rank, "at most 64 axes, got 65");
}

#[test]
fn a_shared_array_is_read_only_and_survives_a_write_to_its_clone() {
    let mut shared = cube().into_shared().slice_move(s![.., .., ..;2]);
    let tensor = shared.clone().into_dlpack().unwrap();
    assert_eq!(
        (address(tensor.data_ptr()), tensor.is_read_only()),
        (address(shared.as_ptr()), true)
    );
    shared.fill(-1.0);
    assert_eq!(values::<f32>(&tensor.view())[..3], [0.0, 2.0, 4.0]);
}

#[test]
fn an_element_adds_its_axis() {
    let pixels =
        array![[[1_u8, 2, 3], [4, 5, 6]]].map_axis(ndarray::Axis(2), |p| [p[0], p[1], p[2]]);
    let tensor = pixels.slice_move(s![.., ..;-1]).into_dlpack().unwrap();
    assert_eq!((tensor.dtype(), tensor.shape()), (DataType::U8, &[1, 2, 3][..]));
    assert_eq!(values::<u8>(&tensor.view()), [4, 5, 6, 1, 2, 3]);
}

#[test]
fn views_lend_themselves() {
    let mut grid = Array2::from_shape_vec((2, 3), ramp(6)).unwrap();
    let broadcast = grid.row(1).to_owned();
    let broadcast = broadcast.broadcast((2, 3)).unwrap();
    assert_eq!(broadcast.as_dlpack().unwrap().strides(), [0, 1]);

    let any: &ArrayRef2<f32> = &grid;
    assert_eq!(address(any.as_dlpack().unwrap().data_ptr()), address(grid.as_ptr()));
    assert_eq!(values::<f32>(&CowArray::from(grid.column(1)).as_dlpack().unwrap()), [1.0, 4.0]);

    grid.row_mut(1).as_dlpack_mut().unwrap().into_slice::<f32>().unwrap().fill(9.0);
    assert_eq!(grid, array![[0.0, 1.0, 2.0], [9.0, 9.0, 9.0]]);
}

#[derive(FromDlpack)]
struct Span<'a> {
    #[dlpack(data)]
    elements: &'a [f32],
    #[dlpack(shape)]
    _shape: [usize; 1],
    #[dlpack(strides)]
    _strides: [usize; 1],
}

#[test]
fn no_slice_spans_the_gaps_of_a_view() {
    let mut line = Array::from_vec(ramp(6));
    let (even, mut odd) = line.multi_slice_mut((s![..;2], s![1..;2]));
    let view = even.as_dlpack().unwrap();
    assert_refused(Span::from_dlpack(view.clone()), ErrorKind::Layout, "borrowed elsewhere");
    odd.fill(-1.0);
    assert_eq!(values::<f32>(&view), [0.0, 2.0, 4.0]);

    // An owned array's gaps are its own.
    let owned = line.slice_move(s![..;2]);
    let span = Span::from_dlpack(owned.as_dlpack().unwrap()).unwrap();
    assert_eq!(span.elements, [0.0, -1.0, 2.0, -1.0, 4.0]);
}

#[test]
fn a_static_view_exports_unless_it_has_gaps() {
    static GRID: [[u8; 2]; 2] = [[1, 2], [3, 4]];
    let view = ArrayView2::from(&GRID);
    assert_eq!(address(view.reversed_axes().into_dlpack().unwrap().data_ptr()), address(&GRID));
    assert_refused(view.slice_move(s![.., 0]).into_dlpack(), ErrorKind::Layout, "no gaps");
}

#[test]
fn an_array_is_a_data_field_whose_shape_is_checked() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_, 3], read_only)]
    struct Points(#[dlpack(data)] Array2<f32>);

    let points = Array2::zeros((5, 3));
    let first = address(points.as_ptr());
    let tensor = Points(points).into_dlpack().unwrap();
    assert_eq!((address(tensor.data_ptr()), tensor.is_read_only()), (first, true));
    assert_refused(Points(Array2::zeros((5, 2))).into_dlpack(), ErrorKind::Shape, "[_, 3]");
}

#[test]
fn booleans_are_repaired_before_their_array_is_dropped() {
    #[derive(IntoDlpack)]
    struct Mask(#[dlpack(data)] ndarray::Array1<bool>, std::sync::mpsc::Sender<Vec<u8>>);

    impl Drop for Mask {
        fn drop(&mut self) {
            // SAFETY: the pointer is to an element, which is one byte.
            let byte =
                |i: usize| unsafe { self.0.as_ptr().wrapping_add(2 * i).cast::<u8>().read() };
            self.1.send(vec![byte(0), byte(1)]).unwrap();
        }
    }

    let (sender, seen) = std::sync::mpsc::channel();
    let tensor =
        Mask(Array::from_elem(4, false).slice_move(s![..;2]), sender).into_dlpack().unwrap();
    // SAFETY: the tensor is writable, and this is its second element.
    unsafe { tensor.data_ptr().cast::<u8>().wrapping_add(2).write(200) };
    drop(tensor);
    assert_eq!(seen.recv().unwrap(), [0, 1]);
}
