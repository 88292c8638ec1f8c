//! The size that an export infers for a `_`, when the type has strides.

use dlpack_runtime::{Buffer, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::floats::ramp;

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], strides = [step])]
struct Line {
    #[dlpack(data)]
    values: Buffer<f32>,
    step: isize,
    #[dlpack(offset)]
    offset: usize,
}

#[test]
fn a_size_is_inferred_along_a_negative_stride() {
    let reversed = ramp(5).into_builder().shape([3]).strides([-2]).offset(4).build().unwrap();
    let again = Line::from_dlpack(reversed).unwrap().into_dlpack().unwrap();
    assert_eq!(again.view().copy().unwrap().view().as_slice::<f32>().unwrap(), [4.0, 2.0, 0.0]);
}

#[test]
fn a_size_is_not_guessed_along_a_stride_of_zero() {
    let broadcast = ramp(1).into_builder().shape([3]).strides([0]).build().unwrap();
    let error = Line::from_dlpack(broadcast).unwrap().into_dlpack().unwrap_err().into_error();
    assert_eq!(error.kind(), ErrorKind::Shape);
    assert!(error.to_string().contains("name a field"), "{error}");
}

#[test]
fn a_size_is_inferred_when_a_packed_stride_grows_with_it() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [2, _], strides = [_, 1])]
    struct Rows(#[dlpack(data)] Vec<f32>);

    assert_eq!(Rows(ramp(6)).into_dlpack().unwrap().shape(), [2, 3]);
}
