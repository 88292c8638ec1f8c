//! Types that lend themselves as views, and types that borrow from one.

use std::rc::Rc;

use dlpack_runtime::{AsDlpack, AsDlpackMut, Buffer, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;
use ndarray::{ArrayView2, ArrayViewMut2};

#[derive(Debug, AsDlpack, FromDlpack)]
#[dlpack(shape = [rows, columns])]
struct Window<'a> {
    #[dlpack(data)]
    cells: &'a [i32],
    rows: usize,
    columns: usize,
}

#[derive(Debug, AsDlpack, AsDlpackMut, FromDlpack)]
struct WindowMut<'a> {
    #[dlpack(data)]
    cells: &'a mut [i32],
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [usize; 2],
}

#[test]
fn a_slice_borrows_from_a_view_and_lends_itself_again() {
    let input = tensor(ramp::<i32>(6), &[2, 3]);
    let window = Window::from_dlpack(input.view()).unwrap();
    assert_eq!((window.cells, window.rows, window.columns), (&ramp(6)[..], 2, 3));

    let view = window.as_dlpack().unwrap();
    assert_eq!((view.data_ptr(), view.shape()), (input.data_ptr(), input.shape()));
    assert!(view.is_read_only() && view.overlaps(&input.view()));
}

#[test]
fn a_mutable_slice_writes_through_to_the_tensor() {
    let mut input = strided(ramp::<i32>(6), &[3, 2], &[1, 3], 0);
    let mut window = WindowMut::from_dlpack(input.view_mut().unwrap()).unwrap();
    assert_eq!((window.shape, window.strides), ([3, 2], [1, 3]));
    window.cells[3] = -3;
    let again = WindowMut::from_dlpack(window.as_dlpack_mut().unwrap()).unwrap();
    again.cells[5] = -5;
    assert_eq!(values::<i32>(input.view()), [0, -3, 1, 4, 2, -5]);
}

#[test]
fn a_borrowing_import_fails_with_a_plain_error() {
    let error = Window::from_dlpack(tensor(ramp::<u8>(6), &[2, 3]).view()).unwrap_err();
    let text = "cannot import Window: expected int32[rows, columns], got uint8[2, 3]";
    says(&error, ErrorKind::DataType, text);
}

#[test]
fn a_mutable_slice_refuses_gaps() {
    let mut input = strided(ramp::<i32>(8), &[2, 3], &[4, 1], 0);
    let error = WindowMut::from_dlpack(input.view_mut().unwrap()).unwrap_err();
    says(&error, ErrorKind::Layout, "no gaps");
}

#[test]
fn a_mutable_view_may_have_gaps_but_no_overlap() {
    let mut cells = ramp(8);
    let mut window = WindowMut { cells: &mut cells, shape: [2, 3], strides: [4, 1] };
    ArrayViewMut2::<i32>::from_dlpack(window.as_dlpack_mut().unwrap()).unwrap().fill(9);
    window.strides = [1, 1];
    says(&window.as_dlpack_mut().unwrap_err(), ErrorKind::Layout, "do not overlap");
    assert_eq!(window.as_dlpack().unwrap().strides(), [1, 1]);
    assert_eq!(cells, [9, 9, 9, 3, 9, 9, 9, 7]);
}

#[test]
fn a_view_checks_the_layout_too() {
    let error = Window { cells: &[1, 2, 3], rows: 2, columns: 2 }.as_dlpack().unwrap_err();
    says(&error, ErrorKind::Shape, "cannot view Window: expected storage of length 4");
}

#[test]
fn a_static_mutable_slice_exports_writable() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Borrowed<'a>(#[dlpack(data)] &'a mut [u8]);

    // The static keeps the leaked memory reachable for leak checkers.
    static LEAKED: std::sync::atomic::AtomicPtr<u8> =
        std::sync::atomic::AtomicPtr::new(std::ptr::null_mut());
    let leaked = ramp::<u8>(3).leak();
    let start = leaked.as_mut_ptr();
    LEAKED.store(start, std::sync::atomic::Ordering::Relaxed);
    let tensor = Borrowed(leaked).into_dlpack().unwrap();
    assert_eq!((address(&tensor), tensor.is_read_only()), (start.addr(), false));

    // With a shorter lifetime the same derive still gives a view.
    assert_eq!(values::<u8>(Borrowed(&mut [4, 5]).as_dlpack().unwrap()), [4, 5]);
}

#[test]
fn a_type_that_is_not_send_lends_views() {
    #[derive(AsDlpack, AsDlpackMut)]
    #[dlpack(shape = [_, 2])]
    struct Local {
        #[dlpack(data)]
        values: Vec<i32>,
        _name: Rc<str>,
    }
    let mut local = Local { values: ramp(4), _name: "local".into() };
    local.as_dlpack_mut().unwrap().into_slice::<i32>().unwrap()[0] = 7;
    let view = local.as_dlpack().unwrap();
    assert_eq!((view.data_ptr().addr(), view.shape()), (local.values.as_ptr().addr(), &[2, 2][..]));
    assert_eq!(local.values, [7, 1, 2, 3]);
}

#[test]
fn an_adopted_buffer_is_never_lent_mutably() {
    #[derive(AsDlpackMut, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Samples(#[dlpack(data)] Buffer<i32>);

    assert_eq!(Samples(ramp(2).into()).as_dlpack_mut().unwrap().shape(), [2]);
    let mut adopted = Samples::from_dlpack(tensor(ramp::<i32>(2), &[2])).unwrap();
    says(&adopted.as_dlpack_mut().unwrap_err(), ErrorKind::ReadOnly, "read-only");
}

#[test]
fn borrowing_types_nest() {
    #[derive(AsDlpack, FromDlpack)]
    #[dlpack(shape = [n, n])]
    struct Square<'a> {
        #[dlpack(data)]
        window: Window<'a>,
        n: u8,
    }
    #[derive(AsDlpack, FromDlpack)]
    struct Wrapped<'a>(#[dlpack(data)] ArrayView2<'a, i32>);

    let input = tensor(ramp::<i32>(4), &[2, 2]);
    let square = Square::from_dlpack(input.view()).unwrap();
    assert_eq!((square.n, square.window.rows), (2, 2));
    let wrapped = Wrapped::from_dlpack(square.as_dlpack().unwrap()).unwrap();
    assert_eq!(wrapped.0[[1, 0]], 2);
    assert_eq!(wrapped.as_dlpack().unwrap().data_ptr(), input.data_ptr());
}

#[test]
fn rc_storage_imports_by_copy_and_lends_read_only() {
    #[derive(AsDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Shared<S>(#[dlpack(data, copy)] S);

    let input = tensor(ramp::<u8>(3), &[3]);
    let slice = Shared::<Rc<[u8]>>::from_dlpack(input.view()).unwrap();
    let vec = Shared::<Rc<Vec<u8>>>::from_dlpack(input).unwrap();
    for (view, start) in [(slice.as_dlpack(), slice.0.as_ptr()), (vec.as_dlpack(), vec.0.as_ptr())]
    {
        let view = view.unwrap();
        assert_eq!((view.data_ptr().addr(), view.is_read_only()), (start.addr(), true));
        assert_eq!(values::<u8>(view), ramp::<u8>(3));
    }
}
