//! The host buffers through serde.

use dlpack_runtime::{Buffer, BufferMut, Element, FromDlpack, IntoDlpack};
use dlpack_test_support::*;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize, IntoDlpack, FromDlpack)]
struct Matrix<T: Element> {
    #[dlpack(data)]
    values: Buffer<T>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

#[test]
fn a_type_around_a_buffer_is_written_as_with_a_vec() {
    let matrix = Matrix::<i16>::from_dlpack(tensor(ramp::<i16>(4), &[2, 2])).unwrap();
    let text = serde_json::to_string(&matrix).unwrap();
    assert_eq!(text, r#"{"values":[0,1,2,3],"shape":[2,2]}"#);

    let tensor = serde_json::from_str::<Matrix<i16>>(&text).unwrap().into_dlpack().unwrap();
    assert_eq!((values::<i16>(tensor.view()), tensor.is_read_only()), (ramp(4), false));
}

#[test]
fn a_mutable_buffer_is_a_sequence_too() {
    let pairs: BufferMut<[u8; 2]> = serde_json::from_str("[[1,2],[3,4]]").unwrap();
    assert_eq!(*pairs, [[1, 2], [3, 4]]);
    assert_eq!(serde_json::to_string(&pairs).unwrap(), "[[1,2],[3,4]]");
    let error = serde_json::from_str::<BufferMut<bool>>("[2]").unwrap_err();
    assert!(error.to_string().contains("expected a boolean"), "{error}");
}
