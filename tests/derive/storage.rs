//! What a `data` field may be, when it owns its memory.

use std::borrow::Cow;
use std::sync::Arc;

use dlpack_runtime::{
    AsDlpack, Buffer, BufferMut, DataType, Device, DeviceBuffer, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor,
};
use dlpack_test_support::*;
use ndarray::{Array2, array};

#[derive(IntoDlpack, FromDlpack)]
struct Matrix<S> {
    #[dlpack(data)]
    data: S,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn matrix<S>(data: S) -> Matrix<S> {
    Matrix { data, shape: [2, 3] }
}

/// Exports `ramp(6)` from `data`, and says whether the tensor is writable.
#[track_caller]
fn exports_writable<S: std::ops::Deref<Target: AsRef<[i32]>>>(data: S) -> bool
where
    Matrix<S>: IntoDlpack,
{
    let start = (*data).as_ref().as_ptr().addr();
    let mut tensor = matrix(data).into_dlpack().unwrap();
    assert_eq!((tensor.dtype(), tensor.device()), (DataType::I32, Device::CPU));
    assert_eq!((tensor.shape(), tensor.strides()), (&[2, 3][..], &[3, 1][..]));
    assert_eq!((address(&tensor), values::<i32>(tensor.view())), (start, ramp(6)));
    assert_eq!(tensor.view_mut().is_err(), tensor.is_read_only());
    !tensor.is_read_only()
}

#[test]
fn storage_with_one_owner_exports_writable() {
    assert!(exports_writable(ramp::<i32>(6)));
    assert!(exports_writable(ramp::<i32>(6).into_boxed_slice()));
    assert!(exports_writable(Box::new([0, 1, 2, 3, 4, 5])));
    assert!(exports_writable(Buffer::<i32>::from(ramp(6))));
    assert!(exports_writable(Buffer::<i32>::copy_of(&ramp(6))));
    assert!(exports_writable(BufferMut::<i32>::from(ramp(6))));
}

#[test]
fn shared_storage_exports_read_only() {
    static RAMP: [i32; 6] = [0, 1, 2, 3, 4, 5];
    assert!(!exports_writable(Arc::<[i32]>::from(ramp(6))));
    assert!(!exports_writable(Arc::new(ramp::<i32>(6))));
    assert!(!exports_writable(Cow::Borrowed(&RAMP[..])));
    assert!(!exports_writable(Cow::<[i32]>::Owned(ramp(6))));
    assert!(!exports_writable(&RAMP[..]));
}

#[test]
fn an_export_holds_one_count_of_an_arc() {
    let shared = Arc::<[i32]>::from(ramp(6));
    let tensor = matrix(Arc::clone(&shared)).into_dlpack().unwrap();
    assert_eq!(Arc::strong_count(&shared), 2);
    drop(tensor);
    assert_eq!(Arc::strong_count(&shared), 1);
}

#[test]
fn an_inline_array_survives_the_move_of_its_tensor() {
    let tensor = matrix([0, 1, 2, 3, 4, 5_i32]).into_dlpack().unwrap();
    let start = address(&tensor);
    let moved = std::thread::spawn(move || Box::new(tensor)).join().unwrap();
    assert_eq!((address(&moved), values::<i32>(moved.view())), (start, ramp(6)));
    assert!(!moved.is_read_only());
}

#[test]
fn a_buffer_adopts_and_then_exports_read_only() {
    let (input, drops) = counted(tensor(ramp::<i32>(6), &[2, 3]));
    let start = address(&input);
    let matrix = Matrix::<Buffer<i32>>::from_dlpack(input).unwrap();
    assert_eq!((matrix.data.as_ptr().addr(), matrix.shape), (start, [2, 3]));
    assert_eq!(*matrix.data, ramp::<i32>(6));

    let output = matrix.into_dlpack().unwrap();
    assert_eq!((address(&output), output.is_read_only(), drops.count()), (start, true, 0));
    drop(output);
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_mutable_buffer_adopts_and_stays_writable() {
    let (input, drops) = counted(tensor(ramp::<i32>(6), &[2, 3]));
    let start = address(&input);
    let mut matrix = Matrix::<BufferMut<i32>>::from_dlpack(input).unwrap();
    matrix.data[4] = -1;

    let output = matrix.into_dlpack().unwrap();
    assert_eq!((address(&output), output.is_read_only(), drops.count()), (start, false, 0));
    assert_eq!(values::<i32>(output.view()), [0, 1, 2, 3, -1, 5]);
    drop(output);
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_mutable_buffer_refuses_read_only_memory() {
    let input = ramp::<i32>(6).into_builder().shape([2, 3]).read_only().build().unwrap();
    let text = "cannot import Matrix: expected a writable tensor, got a read-only one";
    refuses::<Matrix<BufferMut<i32>>>(input, ErrorKind::ReadOnly, text);
}

#[test]
fn a_device_buffer_keeps_its_flag() {
    for read_only in [false, true] {
        let builder = ramp::<i32>(6).into_builder().shape([2, 3]);
        let input = if read_only { builder.read_only() } else { builder }.build().unwrap();
        let start = address(&input);
        let output =
            Matrix::<DeviceBuffer<i32>>::from_dlpack(input).unwrap().into_dlpack().unwrap();
        assert_eq!((address(&output), output.is_read_only()), (start, read_only));
    }
}

#[test]
fn flat_storage_is_a_tensor_of_one_axis_by_itself() {
    let vec = ramp::<f32>(4);
    let start = vec.as_ptr();
    let mutable = BufferMut::<f32>::from_dlpack(vec.into_dlpack().unwrap()).unwrap();
    let buffer = Buffer::<f32>::from_dlpack(mutable.into_dlpack().unwrap()).unwrap();
    assert_eq!((buffer.as_ptr(), &*buffer), (start, &[0.0, 1.0, 2.0, 3.0][..]));
    assert_eq!(buffer.into_dlpack().unwrap().shape(), [4]);

    let text = "cannot import Buffer: expected float32[_], got float32[2, 2]";
    refuses::<Buffer<f32>>(tensor(ramp::<f32>(4), &[2, 2]), ErrorKind::Rank, text);
}

#[test]
fn zeroed_buffers_are_aligned_and_writable() {
    for len in [1, 3, 1000] {
        let buffer = Buffer::<u16>::zeroed(len).into_dlpack().unwrap();
        let mutable = BufferMut::<u16>::zeroed(len).into_dlpack().unwrap();
        for tensor in [buffer, mutable] {
            assert_eq!((address(&tensor) % 256, tensor.is_read_only()), (0, false));
            assert_eq!(values::<u16>(tensor.view()), vec![0; len]);
        }
    }
}

#[test]
fn buffers_and_refusals_cross_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<(Buffer<f32>, BufferMut<f32>, DeviceBuffer<f32>, ManagedTensor)>();

    fn import() -> anyhow::Result<Buffer<f32>> {
        Ok(Buffer::from_dlpack(vec![1_u8].into_dlpack()?)?)
    }
    let error = std::thread::spawn(import).join().unwrap().unwrap_err();
    assert!(error.to_string().contains("expected float32[_], got uint8[1]"), "{error}");
}

#[derive(IntoDlpack, FromDlpack)]
struct Labelled<T> {
    #[dlpack(data)]
    inner: T,
    #[dlpack(default = "none")]
    label: &'static str,
}

#[test]
fn a_derived_type_nests_to_any_depth() {
    type Nested = Labelled<Labelled<Matrix<BufferMut<i32>>>>;
    let (input, drops) = counted(tensor(ramp::<i32>(6), &[3, 2]));
    let start = address(&input);
    let nested = Nested::from_dlpack(input).unwrap();
    assert_eq!((nested.inner.inner.shape, nested.label), ([3, 2], "none"));

    let output = nested.into_dlpack().unwrap();
    assert_eq!((address(&output), output.shape()), (start, &[3, 2][..]));
    assert_eq!((output.is_read_only(), drops.count()), (false, 0));
    drop(output);
    assert_eq!(drops.count(), 1);

    let text = "cannot import Labelled: expected int32[_, _], got int32[6]";
    refuses::<Nested>(tensor(ramp::<i32>(6), &[6]), ErrorKind::Rank, text);
}

#[test]
fn a_nested_value_comes_back_from_a_failed_export() {
    let nested = Labelled { inner: matrix(ramp::<i32>(5)), label: "short" };
    let nested = cannot_export(nested, ErrorKind::Shape, "length 6 for int32[2, 3], got 5");
    assert_eq!((nested.inner.data, nested.label), (ramp(5), "short"));
}

#[test]
fn an_outer_list_constrains_and_reads_a_nested_shape() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [len, 3])]
    struct Points {
        #[dlpack(data)]
        matrix: Matrix<Buffer<i32>>,
        len: u32,
    }
    let mut points = Points::from_dlpack(tensor(ramp::<i32>(6), &[2, 3])).unwrap();
    assert_eq!((points.len, points.as_dlpack().unwrap().shape()), (2, &[2, 3][..]));
    points.len = 5;
    cannot_export(points, ErrorKind::Shape, "expected the shape [5, 3], got [2, 3]");

    let text = "expected int32[len, 3], got int32[3, 2]";
    refuses::<Points>(tensor(ramp::<i32>(6), &[3, 2]), ErrorKind::Shape, text);
}

#[test]
fn an_ndarray_array_brings_its_own_layout() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_, 2])]
    struct Pairs(#[dlpack(data)] Array2<f64>);

    let array = array![[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]];
    let Pairs(array) = cannot_export(Pairs(array), ErrorKind::Shape, "[_, 2], got [2, 3]");
    let start = array.as_ptr().addr();
    let tensor = Pairs(array.reversed_axes()).into_dlpack().unwrap();
    assert_eq!((address(&tensor), tensor.strides()), (start, &[1, 3][..]));
    assert_eq!(values::<f64>(tensor.view()), [0.0, 3.0, 1.0, 4.0, 2.0, 5.0]);
    assert!(!tensor.is_read_only());
}

#[test]
fn a_managed_tensor_is_storage_of_any_dtype_and_layout() {
    let input = strided(ramp::<u16>(6), &[3], &[-2], 5);
    let start = address(&input);
    let labelled = Labelled::<ManagedTensor>::from_dlpack(input).unwrap();
    let output = labelled.into_dlpack().unwrap();
    assert_eq!((address(&output), values::<u16>(output.view())), (start, vec![5, 3, 1]));
}
