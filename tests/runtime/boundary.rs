//! A C boundary that is written by hand: owned pointers, borrowed managed tensors, and headers.

use std::mem::transmute;
use std::ptr::null_mut;

use dlpack_runtime::ffi::{DLManagedTensorVersioned, DLPACK_FLAG_BITMASK_READ_ONLY};
use dlpack_runtime::{
    Buffer, Device, Error, ErrorKind, FromDlpack, RawManagedTensor, Stream, TensorView,
    TensorViewMut,
};
use dlpack_test_support::assert_refused;
use dlpack_test_support::producer::Producer;

type Pointer = *mut DLManagedTensorVersioned;

/// Returns its second argument, unless it refuses either.
extern "C" fn second(a: RawManagedTensor, b: RawManagedTensor) -> RawManagedTensor {
    let work = || -> Result<_, Error> {
        Buffer::<f32>::from_dlpack(a.into_tensor()?)?;
        Ok(RawManagedTensor::new(b.into_tensor()?)?)
    };
    work().unwrap_or(RawManagedTensor::NULL)
}

type Second = extern "C" fn(RawManagedTensor, RawManagedTensor) -> RawManagedTensor;

/// Calls `second` with plain pointers, from C if it is there.
fn give(a: Pointer, b: Pointer) -> Pointer {
    #[cfg(feature = "c")]
    {
        unsafe extern "C" {
            fn peer_give(take: Second, first: Pointer, second: Pointer) -> Pointer;
        }
        // SAFETY: each pointer is null or is given up.
        unsafe { peer_give(second, a, b) }
    }
    #[cfg(not(feature = "c"))]
    {
        // SAFETY: the handle is a transparent pointer.
        let second = unsafe { transmute::<Second, extern "C" fn(_, _) -> Pointer>(second) };
        second(a, b)
    }
}

fn release(pointer: Pointer) {
    // SAFETY: the handle is a transparent pointer, and the caller gives this one up.
    drop(unsafe { transmute::<Pointer, RawManagedTensor>(pointer) });
}

fn pair() -> Producer {
    Producer::new(&[2], None)
}

#[test]
fn refusing_the_first_owned_argument_releases_the_second() {
    let faults: [fn(&mut Producer); 3] =
        [|a| a.tensor.ndim = -1, |a| a.version.major = 2, |a| a.tensor.dtype.bits = 16];
    for fault in faults {
        let (a, b) = (pair().with(fault), pair().with(|b| b.version.major = 3));
        let deletions = [a.deletions.clone(), b.deletions.clone()];
        assert!(give(a.into_raw(), b.into_raw()).is_null());
        assert_eq!(deletions.map(|deletions| deletions.count()), [1, 1]);
    }
    let b = pair();
    let deletions = b.deletions.clone();
    assert!(give(null_mut(), b.into_raw()).is_null() && give(null_mut(), null_mut()).is_null());
    assert_eq!(deletions.count(), 1);
}

#[test]
fn a_returned_tensor_is_the_callers_to_release() {
    let b = pair();
    let (deletions, b) = (b.deletions.clone(), b.into_raw());
    assert_eq!((give(pair().into_raw(), b), deletions.count()), (b, 0));
    release(b);
    assert_eq!(deletions.count(), 1);
}

#[test]
fn a_tensor_that_cannot_leave_its_stream_is_handed_back() {
    let mut tensor = pair().with(|a| a.tensor.device = Device::rocm(0).into()).import().unwrap();
    // SAFETY: no work is queued on the memory.
    unsafe { tensor.set_stream(Stream::PER_THREAD_DEFAULT) };
    let (error, tensor) = RawManagedTensor::new(tensor).unwrap_err().into_parts();
    assert_eq!((error.kind(), tensor.stream()), (ErrorKind::Stream, Stream::PER_THREAD_DEFAULT));
}

/// Borrows a tensor to read its address and then to write to it, and checks that neither releases it.
fn borrow(producer: Producer) -> [Result<usize, Error>; 2] {
    let (deletions, pointer) = (producer.deletions.clone(), producer.into_raw());
    // SAFETY: nothing else uses the tensor, and the view ends in this statement.
    let read =
        unsafe { TensorView::from_raw_versioned(pointer) }.map(|view| view.data_ptr().addr());
    // SAFETY: likewise.
    let written = unsafe { TensorViewMut::from_raw_versioned(pointer) }
        .and_then(|view| Ok(view.into_slice::<f32>()?.as_ptr().addr()));
    assert_eq!(deletions.count(), 0);
    release(pointer);
    [read, written]
}

#[test]
fn a_borrow_does_not_write_to_a_read_only_tensor() {
    let (writable, read_only) = (pair(), pair().with(|a| a.flags = DLPACK_FLAG_BITMASK_READ_ONLY));
    let addresses = [&writable, &read_only].map(|producer| producer.tensor.data.addr());
    assert_eq!(borrow(writable).map(Result::unwrap), [addresses[0]; 2]);
    let [read, written] = borrow(read_only);
    assert_eq!(read.unwrap(), addresses[1]);
    assert_refused(written, ErrorKind::ReadOnly, "read-only");
}

#[test]
fn a_borrow_checks_the_version_and_the_pointer() {
    for outcome in borrow(pair().with(|a| a.version.major = 2)) {
        assert_refused(outcome, ErrorKind::Version, "got 2.4");
    }
    // SAFETY: null is allowed.
    let view = unsafe { TensorViewMut::from_raw_versioned(null_mut()) };
    assert_refused(view, ErrorKind::Malformed, "null");
}

#[cfg(feature = "c")]
#[test]
fn headers_lend_several_views_to_one_call() {
    use dlpack_runtime::IntoDlpack;
    use dlpack_runtime::ffi::{DLManagedTensor, DLTensor};

    unsafe extern "C" {
        fn peer_copy(from: *mut DLManagedTensor, to: *mut DLManagedTensor) -> i32;
        fn peer_negate(tensor: *mut DLTensor);
    }

    let from = Producer::new(&[2, 3], Some(&[1, 2])).import().unwrap();
    let mut to = vec![0.0_f32; 6].into_builder().shape([2, 3]).build().unwrap();
    let (from, mut to) = (from.view(), to.view_mut().unwrap());
    // SAFETY: it reads the first matrix, and writes as many values to the second.
    let has_no_deleter =
        unsafe { peer_copy(from.header().as_managed_ptr(), to.header().as_managed_ptr()) };
    // SAFETY: it writes only to the elements.
    unsafe { peer_negate(to.header().as_ptr()) };
    assert_eq!(has_no_deleter, 1);
    assert_eq!(to.into_slice::<f32>().unwrap(), [-0.0, -2.0, -4.0, -1.0, -3.0, -5.0]);
}
