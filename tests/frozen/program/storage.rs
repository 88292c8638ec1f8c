//! The buffers, and each container that may be a `data` field.

use std::borrow::{Borrow, BorrowMut, Cow};
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::rc::Rc;
use std::sync::Arc;

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, BufferMut, DeviceBuffer, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor,
};

use crate::support::{Outcome, ramp, refusal, values};

implements!(Buffer<u8>, BufferMut<u8>: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
implements!(Buffer<u8>, BufferMut<u8>: Debug + Eq + Hash + Deref<Target = [u8]> + AsRef<[u8]> + Borrow<[u8]>);
implements!(BufferMut<u8>: DerefMut + AsMut<[u8]> + BorrowMut<[u8]>);
implements!(Buffer<u8>, BufferMut<u8>: FromDlpack);
implements!(Buffer<u8>, BufferMut<u8>, Vec<u8>, Box<[u8]>: IntoDlpack + AsDlpack + AsDlpackMut);
implements!(Arc<[u8]>: IntoDlpack + AsDlpack);
implements!([u8]: AsDlpack + AsDlpackMut);
// These ask nothing of the element.
implements!(Buffer<String>, BufferMut<String>: Default + Debug + Eq + Hash + Deref + UnwindSafe);
implements!(DeviceBuffer<String>: Debug);

#[test]
fn every_way_to_make_a_buffer() -> Outcome {
    macro_rules! check {
        ($($Buffer:ident),*) => {$(
            let made: [$Buffer<u16>; 6] = [
                $Buffer::zeroed(2),
                $Buffer::try_zeroed(2)?,
                $Buffer::copy_of(&[0, 0]),
                vec![0, 0].into(),
                Box::<[u16]>::from([0, 0]).into(),
                (0..2).map(|_| 0).collect(),
            ];
            assert!(made.iter().all(|buffer| **buffer == [0, 0]));
            assert!(made[..3].iter().all(|buffer| buffer.as_ptr().addr() % 256 == 0));
            assert_eq!(format!("{:?}", made[0]), "[0, 0]");
            assert_eq!(refusal($Buffer::<u16>::try_zeroed(usize::MAX)), ErrorKind::OutOfMemory);
        )*};
    }
    check!(Buffer, BufferMut);
    Ok(())
}

#[test]
fn buffers_adopt_with_no_copy() -> Outcome {
    let tensor = ramp::<u8>(&[3]);
    let address = tensor.data_ptr();
    let mut writable = BufferMut::<u8>::from_dlpack(tensor)?;
    for element in &mut writable {
        *element += 1;
    }
    let tensor = Buffer::from(writable).into_dlpack()?;
    assert_eq!((tensor.data_ptr(), values::<u8>(&tensor)), (address, vec![1, 2, 3]));
    assert_eq!(refusal(BufferMut::<u8>::from_dlpack(tensor)), ErrorKind::ReadOnly);
    Ok(())
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [2, 2])]
struct Copied<S>(#[dlpack(data, copy)] S);

#[derive(AsDlpack, FromDlpack)]
#[dlpack(shape = [2, 2])]
struct Local<S>(#[dlpack(data, copy)] S);

#[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
#[dlpack(shape = [2, 2])]
struct Adopted<S>(#[dlpack(data)] S);

#[test]
fn every_container_is_flat_storage() -> Outcome {
    macro_rules! copied {
        ($read_only:literal: $($type:ty),*) => {$(
            let source = ramp::<u8>(&[2, 2]);
            let tensor = Copied::<$type>::from_dlpack(source.view())?.into_dlpack()?;
            assert_eq!((tensor.shape(), tensor.is_read_only()), (&[2, 2][..], $read_only));
            assert_eq!(values::<u8>(&tensor), [0, 1, 2, 3]);
        )*};
    }
    copied!(false: Vec<u8>, Box<[u8]>, [u8; 4], Box<[u8; 4]>, Buffer<u8>);
    copied!(true: Arc<[u8]>, Arc<Vec<u8>>, Cow<'static, [u8]>);

    assert_eq!(values::<u8>(&Local::<Rc<[u8]>>::from_dlpack(ramp::<u8>(&[2, 2]))?), [0, 1, 2, 3]);
    assert_eq!(
        values::<u8>(&Local::<Rc<Vec<u8>>>::from_dlpack(ramp::<u8>(&[2, 2]))?),
        [0, 1, 2, 3]
    );

    macro_rules! adopted {
        ($($type:ty),*) => {$(
            let source = ramp::<u8>(&[2, 2]);
            let address = source.data_ptr();
            assert_eq!(Adopted::<$type>::from_dlpack(source)?.into_dlpack()?.data_ptr(), address);
        )*};
    }
    adopted!(Buffer<u8>, BufferMut<u8>, DeviceBuffer<u8>, ManagedTensor, Adopted<Buffer<u8>>);
    Ok(())
}

#[test]
fn slices_borrow() -> Outcome {
    #[derive(AsDlpack, AsDlpackMut, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Row<'a>(#[dlpack(data)] &'a mut [i32]);

    let mut tensor = ramp::<i32>(&[3]);
    let mut row = Row::from_dlpack(tensor.view_mut()?)?;
    row.as_dlpack_mut()?.into_slice::<i32>()?.reverse();
    assert_eq!(values::<i32>(&row), [2, 1, 0]);
    <&mut [i32]>::from_dlpack(tensor.view_mut()?)?[0] = 7;
    assert_eq!(values::<i32>(&tensor), [7, 1, 0]);

    let square = ramp::<u8>(&[2, 2]);
    assert_eq!(Adopted::<&[u8]>::from_dlpack(square.view())?.0, [0, 1, 2, 3]);
    assert!(Adopted::<&'static [u8]>(&[0; 4]).into_dlpack()?.is_read_only());
    Ok(())
}
