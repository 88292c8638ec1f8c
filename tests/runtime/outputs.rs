//! A function's outputs before they are zeroed, as C passes them.

use std::ffi::{CStr, c_char};
use std::ptr;

use dlpack_runtime::element::UncheckedBool;
use dlpack_runtime::ffi::DLTensor;
use dlpack_runtime::{AsDlpack, c_library, dlpack_function};

#[dlpack_function(c)]
fn unchecked(n: usize, #[dlpack(output, shape = [n])] mask: &mut [UncheckedBool]) {
    mask.fill(UncheckedBool(2));
}

#[dlpack_function(c)]
fn masks(
    n: usize,
    #[dlpack(output, shape = [n])] first: &mut [bool],
    #[dlpack(output, shape = [n], device = "cpu")] second: &mut [bool],
    #[dlpack(output, shape = [n])] third: &mut [bool],
) {
    [first, second, third].into_iter().for_each(|mask| mask[0] = true);
}

c_library!(prefix = outputs, unchecked, masks);

unsafe extern "C" {
    fn outputs_unchecked(n: i64, mask: &DLTensor) -> i32;
    fn outputs_masks(n: i64, first: &DLTensor, second: &DLTensor, third: &DLTensor) -> i32;
    safe fn outputs_last_error() -> *const c_char;
}

fn two_bools(data: *mut u8, stride: &'static i64) -> DLTensor {
    let [shape, strides] = [&2, stride].map(|list| ptr::from_ref(list).cast_mut());
    let header = [false].as_dlpack().unwrap().with_raw(|raw| *raw);
    DLTensor { data: data.cast(), shape, strides, ..header }
}

#[track_caller]
fn assert_refused(status: i32, words: &str) {
    // SAFETY: the message is a C string, and stays until the next failure.
    let message = unsafe { CStr::from_ptr(outputs_last_error()) }.to_string_lossy();
    assert!(status == -1 && message.contains(words), "{status}: {message}");
}

#[test]
fn an_output_that_would_write_bools_as_bytes_is_refused_before_it_is_zeroed() {
    let mut mask = [1; 2];
    // SAFETY: the header describes `mask`.
    let status = unsafe { outputs_unchecked(2, &two_bools(mask.as_mut_ptr(), &1)) };
    assert_refused(status, "not as bytes");
    assert_eq!(mask, [1; 2]);
}

#[test]
fn a_slice_of_bools_is_not_read_before_it_is_zeroed() {
    let [first, second] = [16, 32].map(|at| two_bools(ptr::without_provenance_mut(at), &1));
    let mut bytes = [7; 6];
    let start = bytes.as_mut_ptr();
    // SAFETY: the first two would fault, but the gaps of the third refuse the call before any is used.
    let status = unsafe { outputs_masks(2, &first, &second, &two_bools(start, &2)) };
    assert_refused(status, "`third`: expected a contiguous");

    let [first, second, third] = [0, 2, 4].map(|at| two_bools(start.wrapping_add(at), &1));
    // SAFETY: the headers describe three parts of `bytes`.
    assert_eq!(unsafe { outputs_masks(2, &first, &second, &third) }, 0);
    assert_eq!(bytes, [1, 0, 1, 0, 1, 0]);
}
