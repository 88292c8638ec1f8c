use bytes::{Bytes, BytesMut};
use dlpack_runtime::{DataType, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::inputs::{address, counted, packed, ramp, strided, values};
use dlpack_test_support::{assert_handed_back, assert_refused, never};

#[test]
fn a_slice_of_bytes_exports_in_place_and_read_only() {
    let bytes = Bytes::from(vec![1, 2, 3, 4]).slice(1..3);
    let tensor = bytes.clone().into_dlpack().unwrap();
    assert_eq!(
        (address(tensor.data_ptr()), tensor.is_read_only()),
        (address(bytes.as_ptr()), true)
    );
    drop(bytes);
    assert_eq!(values::<u8>(&tensor.view()), [2, 3]);
    assert_eq!(Bytes::new().into_dlpack().unwrap().shape(), [0]);
    assert!(!BytesMut::zeroed(2).into_dlpack().unwrap().is_read_only());
}

#[test]
fn the_last_clone_releases_an_adopted_tensor() {
    let (tensor, drops) = counted(vec![1_u8, 2, 3], &[3]);
    let first = address(tensor.data_ptr());
    let bytes = Bytes::from_dlpack(tensor).unwrap();
    let tail = bytes.slice(1..);
    drop(bytes);
    assert_eq!((address(tail.as_ptr()), &tail[..], drops.count()), (first + 1, &[2, 3][..], 0));
    let tail = tail.try_into_mut().expect_err("foreign memory is never made mutable");
    drop(tail);
    assert_eq!(drops.count(), 1);
    assert!(Bytes::from_dlpack(packed(Vec::<u8>::new(), &[0])).unwrap().is_empty());
}

#[test]
fn a_wrong_tensor_is_refused_by_its_cause() {
    let expected = "cannot import Bytes: expected uint8[_], got float32[2]";
    assert_refused(Bytes::from_dlpack(packed(ramp(2), &[2])), ErrorKind::DataType, expected);
    let gaps = strided(vec![0_u8; 4], &[2], &[2], 0);
    assert_refused(Bytes::from_dlpack(gaps), ErrorKind::Layout, "contiguous");
}

#[derive(IntoDlpack, FromDlpack)]
struct Message {
    #[dlpack(data, copy)]
    payload: Bytes,
    #[dlpack(dtype)]
    dtype: DataType,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

#[test]
fn bytes_hold_any_dtype_as_a_data_field() {
    let tensor = packed(ramp(6), &[2, 3]);
    let first = tensor.data_ptr();
    let message = Message::from_dlpack(tensor).unwrap();
    assert_eq!((message.dtype, message.payload.len()), (DataType::F32, 24));
    let odd = Message { payload: message.payload.slice(1..5), dtype: DataType::F32, shape: vec![] };
    assert_refused(odd.into_dlpack(), ErrorKind::Alignment, "aligned to 4");
    assert_eq!(message.into_dlpack().unwrap().data_ptr(), first);

    let copy = Message::from_dlpack(strided(ramp(6), &[3], &[-2], 5)).unwrap();
    assert_eq!(values::<f32>(&copy.into_dlpack().unwrap().view()), [5.0, 3.0, 1.0]);
}

#[test]
fn a_failed_check_hands_the_tensor_back() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = never)]
    struct Picky(#[dlpack(data)] Bytes);

    assert_handed_back::<Picky, u8>(packed(vec![1_u8, 2], &[2]));
}
