//! An `Arc` of storage or of a tensor type, which is that type, read-only.

use std::cell::RefCell;
use std::sync::Arc;

use dlpack_runtime::{
    AsDlpack, Buffer, BufferMut, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor,
};
use dlpack_test_support::types::Matrix;
use dlpack_test_support::*;

#[derive(Clone, Debug, IntoDlpack, FromDlpack)]
struct Shared {
    #[dlpack(data)]
    values: Arc<Buffer<f32>>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

#[derive(Clone, Debug, IntoDlpack, FromDlpack)]
struct Handle<D>(#[dlpack(data)] Arc<D>);

#[test]
fn every_clone_exports_the_same_memory_which_is_freed_after_the_last() {
    let (input, drops) = counted(tensor(ramp::<f32>(6), &[2, 3]));
    let start = address(&input);
    let shared = Shared::from_dlpack(input).unwrap();
    let exports = [shared.clone(), shared].map(|shared| shared.into_dlpack().unwrap());
    for export in exports {
        assert_eq!(drops.count(), 0);
        assert_eq!((address(&export), export.shape()), (start, &[2, 3][..]));
    }
    assert_eq!(drops.count(), 1);
}

#[test]
fn it_is_read_only_even_when_it_is_the_only_one_and_its_storage_is_writable() {
    let shared = Shared { values: Arc::new(Buffer::zeroed(6)), shape: [2, 3] };
    assert!(shared.into_dlpack().unwrap().is_read_only());

    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Row(#[dlpack(data)] Arc<BufferMut<u8>>);
    assert!(Row(Arc::new(BufferMut::zeroed(2))).into_dlpack().unwrap().is_read_only());
}

#[test]
fn around_a_tensor_type_it_has_that_types_shape_and_checks() {
    let input = tensor(ramp::<f32>(6), &[2, 3]);
    let start = address(&input);
    let handle = Handle::<Matrix>::from_dlpack(input).unwrap();
    assert_eq!(handle.as_dlpack().unwrap().shape(), [2, 3]);
    let output = handle.into_dlpack().unwrap();
    assert_eq!((address(&output), output.is_read_only()), (start, true));
    refuses::<Handle<Matrix>>(tensor(ramp::<f32>(6), &[6]), ErrorKind::Rank, "got float32[6]");

    let any = Handle::<ManagedTensor>::from_dlpack(strided(ramp::<i32>(4), &[2], &[-2], 3));
    assert_eq!(values::<i32>(any.unwrap().into_dlpack().unwrap().view()), [3, 1]);
}

#[test]
fn with_copy_it_adopts_what_it_can() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Signal(#[dlpack(data, copy)] Arc<Buffer<i32>>);

    let input = tensor(ramp::<i32>(3), &[3]);
    let start = address(&input);
    assert_eq!(Signal::from_dlpack(input).unwrap().0.as_ptr().addr(), start);
    let reversed = strided(ramp::<i32>(3), &[3], &[-1], 2);
    assert_eq!(**Signal::from_dlpack(reversed).unwrap().0, [2, 1, 0]);
}

#[test]
fn a_failed_check_hands_the_tensor_back_unless_a_clone_was_kept() {
    thread_local!(static KEPT: RefCell<Option<Arc<Buffer<f32>>>> = const { RefCell::new(None) });

    #[derive(Debug, FromDlpack)]
    #[dlpack(shape = [_], check = Self::refuse)]
    struct Picky(#[dlpack(data)] Arc<Buffer<f32>>);

    impl Picky {
        fn refuse(&self) -> Result<(), &'static str> {
            KEPT.set((self.0.len() == 3).then(|| self.0.clone()));
            Err("no")
        }
    }

    refuses::<Picky>(tensor(ramp::<f32>(2), &[2]), ErrorKind::Check, "no");
    let (input, drops) = counted(tensor(ramp::<f32>(3), &[3]));
    assert_eq!(Picky::from_dlpack(input).unwrap_err().into_inner().shape(), [0]);
    assert_eq!(drops.count(), 0);
    assert_eq!(**KEPT.take().unwrap(), [0.0, 1.0, 2.0]);
    assert_eq!(drops.count(), 1);
}
