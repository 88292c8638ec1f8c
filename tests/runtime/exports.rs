//! Our exports as a consumer sees them, and what their deleter does.

use std::sync::mpsc;

use dlpack_runtime::ffi::{self, DLManagedTensorVersioned};
use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack, ManagedTensor};
use dlpack_test_support::floats::ramp;
use dlpack_test_support::producer::Producer;
use dlpack_test_support::types::{Counted, Matrix};
use dlpack_test_support::{Drops as Count, Token as Tick};

/// Acts as a consumer: looks at the header, and calls the deleter.
fn consume<R>(tensor: ManagedTensor, look: impl FnOnce(&DLManagedTensorVersioned) -> R) -> R {
    let pointer = tensor.into_raw();
    // SAFETY: the header lives until its deleter runs.
    let (seen, deleter) =
        unsafe { pointer.as_ref() }.map(|managed| (look(managed), managed.deleter)).unwrap();
    // SAFETY: this is the one call.
    unsafe { deleter.expect("JAX aborts on a null deleter")(pointer) };
    seen
}

#[test]
fn the_header_is_complete() {
    let (value, drops) = Counted::new();
    let address = value.values.as_ptr();
    consume(
        value.into_builder().shape([2, 2]).strides([3, 1]).offset(1).build().unwrap(),
        |managed| {
            let tensor = managed.dl_tensor;
            assert_eq!((managed.version.major, managed.version.minor, managed.flags), (1, 4, 0));
            assert_eq!(
                (tensor.data.cast_const().cast(), tensor.byte_offset),
                (address.wrapping_add(1), 0)
            );
            // SAFETY: an export of rank 2 has two strides.
            assert_eq!(unsafe { *tensor.strides.cast::<[i64; 2]>() }, [3, 1]);
            assert_eq!(drops.get(), 0);
        },
    );
    assert_eq!(drops.get(), 1);
}

#[test]
fn an_empty_export_has_null_data() {
    assert!(consume(Vec::<u8>::with_capacity(4).into_dlpack().unwrap(), |managed| managed
        .dl_tensor
        .data
        .is_null()));
}

#[test]
fn a_versioned_pointer_passes_through_and_a_legacy_one_is_wrapped() {
    let pointer = Producer::new(&[4], None).into_raw();
    // SAFETY: the tensor is new.
    let tensor = unsafe { ManagedTensor::from_raw(pointer) }.unwrap();
    assert!(consume(tensor, |managed| std::ptr::eq(managed, pointer)));

    let producer = Producer::new(&[4], None);
    let (data, deletions) = (producer.tensor.data, producer.deletions.clone());
    let seen = consume(producer.import_legacy().unwrap(), |managed| {
        (managed.dl_tensor.data, managed.flags)
    });
    assert_eq!((seen, deletions.get()), ((data, ffi::DLPACK_FLAG_BITMASK_READ_ONLY), 1));
}

#[test]
fn inline_data_survives_moves() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [2, 2])]
    struct Inline(#[dlpack(data)] [f32; 4]);

    let tensors = vec![Inline([0.0, 1.0, 2.0, 3.0]).into_dlpack().unwrap()];
    let matrix =
        std::thread::spawn(|| Matrix::from_dlpack(tensors.into_iter().next().unwrap()).unwrap());
    assert_eq!(*matrix.join().unwrap().values, ramp(4));
}

#[test]
fn an_over_aligned_value_keeps_its_alignment() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [4])]
    #[repr(C, align(512))]
    struct Aligned(#[dlpack(data)] [u8; 4]);

    assert_eq!(Aligned([1; 4]).into_dlpack().unwrap().data_ptr().addr() % 512, 0);
}

#[test]
fn a_panic_in_drop_does_not_reach_the_consumer() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Panics(#[dlpack(data)] Vec<u8>, #[expect(dead_code)] Tick);

    impl Drop for Panics {
        fn drop(&mut self) {
            std::panic::resume_unwind(Box::new("in drop"));
        }
    }

    let drops = Count::default();
    let export = || Panics(vec![1], Tick(drops.clone())).into_dlpack().unwrap();
    consume(export(), |_| ());
    // SAFETY: `into_raw_legacy` gave it up.
    drop(unsafe { ManagedTensor::from_raw_legacy(export().into_raw_legacy().unwrap()) });
    assert_eq!(drops.get(), 2);
}

#[test]
fn drop_never_meets_a_bool_that_a_consumer_spoiled() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Mask(#[dlpack(data)] Vec<bool>, mpsc::Sender<Vec<u8>>);

    impl Drop for Mask {
        fn drop(&mut self) {
            self.1.send(bytemuck::cast_slice(&self.0).to_vec()).unwrap();
        }
    }

    let (sender, receiver) = mpsc::channel();
    // SAFETY: the export is writable, and has three bytes.
    let spoil = |managed: &DLManagedTensorVersioned| unsafe {
        managed.dl_tensor.data.cast::<u8>().write(200)
    };
    consume(Mask(vec![false, false, true], sender).into_dlpack().unwrap(), spoil);
    assert_eq!(receiver.recv().unwrap(), [1, 0, 1]);
}

#[test]
fn threads_share_a_tensor_and_the_last_deletes_it() {
    let (value, drops) = Counted::new();
    let matrix = std::sync::Arc::new(Matrix::from_dlpack(value.into_dlpack().unwrap()).unwrap());
    let threads = [(); 4]
        .map(|()| matrix.clone())
        .map(|matrix| std::thread::spawn(move || matrix.values.iter().sum::<f32>()));
    drop(matrix);
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [15.0; 4]);
    assert_eq!(drops.get(), 1);
}

#[test]
fn a_value_that_crosses_many_times_is_dropped_once() {
    let producer = Producer::new(&[4], None);
    let (data, deletions) = (producer.tensor.data, producer.deletions.clone());
    let mut tensor = producer.import().unwrap();
    for _ in 0..100 {
        tensor = Buffer::<f32>::from_dlpack(tensor).unwrap().into_dlpack().unwrap();
    }
    assert_eq!((tensor.data_ptr(), deletions.get()), (data, 0));
    drop(tensor);
    assert_eq!(deletions.get(), 1);
}
