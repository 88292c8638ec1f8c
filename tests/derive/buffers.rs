//! A host buffer in the place of a `Vec`.

use dlpack_runtime::prelude::*;
use dlpack_test_support::*;
// This is ambiguous beside a glob of the runtime's root.
use ndarray::array;

/// Its derives ask nothing more of `T` than they would with a `Vec`.
#[derive(Clone, Debug, Default, PartialEq, IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Signal<T>(#[dlpack(data)] Buffer<T>);

#[test]
fn a_clone_shares_nothing_with_an_adopted_buffer() {
    let (tensor, drops) = counted(array![1.5_f64, 2.5].into_dlpack().unwrap());
    let signal = Signal::<f64>::from_dlpack(tensor).unwrap();
    let clone = signal.clone();
    assert_eq!(clone, signal);
    assert_ne!(clone.0.as_ptr(), signal.0.as_ptr());
    assert_eq!(clone.0.as_ptr().addr() % 256, 0);

    drop(signal);
    assert_eq!((drops.count(), clone.0.as_slice()), (1, &[1.5, 2.5][..]));
    assert!(!clone.into_dlpack().unwrap().is_read_only());
}

#[test]
fn a_write_to_a_clone_leaves_the_original() {
    let original = BufferMut::from(vec![true, false]);
    let mut clone = original.clone();
    clone.as_mut_slice()[1] = true;
    assert_eq!((&*original, &*clone), (&[true, false][..], &[true, true][..]));
}

#[test]
fn a_buffer_is_copied_to_a_vec_as_a_slice_is() {
    let buffer = Buffer::from(vec![1_u8, 2]);
    let mut target: Vec<u8> = buffer.to_owned();
    target.push(3);
    buffer.clone_into(&mut target);
    assert_eq!(target, [1, 2]);
}

#[test]
fn an_empty_buffer_of_any_type_clones() {
    assert!(Signal::<String>::default().clone().0.is_empty());
    assert!(Signal::<()>::default().clone().0.is_empty());
}

#[test]
fn a_large_buffer_prints_only_its_ends() {
    let all: Vec<u32> = (0..1001).collect();
    let large = Buffer::from(all.clone());
    assert_eq!(format!("{large:?}"), "[0, 1, 2, ... 995 more ..., 998, 999, 1000]");
    assert_eq!(format!("{:?}", &large[..]), format!("{all:?}"));
    assert_eq!(format!("{:#x?}", BufferMut::copy_of(&all[1..])), format!("{:#x?}", &all[1..]));
}

#[test]
fn bools_beside_a_dtype_are_checked_only_when_read_as_bools() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Bytes(#[dlpack(data)] Buffer<u8>, #[dlpack(dtype)] DataType);

    let tensor = Bytes(vec![0, 2].into(), DataType::BOOL).into_dlpack().unwrap();
    let bytes = Bytes::from_dlpack(tensor).unwrap();
    assert_eq!(*bytes.0, [0, 2]);
    let checked = bytes.as_dlpack().unwrap().as_slice::<bool>();
    assert_refused(checked, dlpack_runtime::ErrorKind::Value, "0 or 1");
}
