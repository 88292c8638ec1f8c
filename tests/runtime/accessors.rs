//! What a tensor and its views say of themselves.

use std::panic::{RefUnwindSafe, UnwindSafe};

use dlpack_runtime::{
    DeviceBuffer, DeviceSlice, ErrorKind, ManagedTensor, Rejected, TensorView, TensorViewMut,
};
use dlpack_test_support::*;

#[test]
fn the_length_counts_elements_and_not_the_span() {
    let cases = [
        (tensor(ramp::<u8>(6), &[2, 3]), (2, 6, false)),
        (tensor(ramp::<u8>(1), &[]), (0, 1, false)),
        (tensor(ramp::<u8>(0), &[4, 0]), (2, 0, true)),
        (strided(ramp::<u8>(6), &[2], &[5], 0), (1, 2, false)),
    ];
    for (mut tensor, expected) in cases {
        assert_eq!((tensor.ndim(), tensor.len(), tensor.is_empty()), expected);
        let view = tensor.view();
        assert_eq!((view.ndim(), view.len(), view.is_empty()), expected);
        let view = tensor.view_mut().unwrap();
        assert_eq!((view.ndim(), view.len(), view.is_empty()), expected);
    }
}

#[test]
fn a_mutable_view_outlasts_its_slice() {
    let mut tensor = tensor(ramp::<u8>(2), &[2]);
    let mut view = tensor.view_mut().unwrap();
    view.as_mut_slice::<u8>().unwrap()[0] = 7;
    assert_refused(view.as_mut_slice::<i8>(), ErrorKind::DataType, "int8");
    assert_eq!(view.into_slice::<u8>().unwrap(), [7, 1]);
}

#[test]
fn a_tensor_crosses_a_caught_panic() {
    fn is_safe<T: UnwindSafe + RefUnwindSafe>() {}
    is_safe::<(TensorView<'_>, DeviceBuffer<f32>, DeviceSlice<'_, f32>, &TensorViewMut<'_>)>();
    is_safe::<Rejected<ManagedTensor>>();

    let (tensor, drops) = counted(tensor(ramp::<u8>(2), &[2]));
    assert!(std::panic::catch_unwind(|| tensor.shape()[1]).is_err());
    assert!(std::panic::catch_unwind(move || { tensor }.shape()[1]).is_err());
    assert_eq!(drops.count(), 1);
}
