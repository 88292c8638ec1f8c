//! When the host may read managed memory that is reshaped, or that a refused import hands back.

use std::ptr::without_provenance_mut;

use dlpack_runtime::__private::{self as hidden, Adopt, Fill, Incoming, Signature};
use dlpack_runtime::{
    Buffer, Device, DeviceBuffer, DeviceOwner, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor, Stream, ffi,
};
use dlpack_test_support::floats::ramp;

/// Owns the memory of a device that never does any work.
struct Idle(Vec<f32>);

impl DeviceOwner for Idle {
    fn make_wait(&self, _: Stream, _: Stream) -> Result<(), Error> {
        Ok(())
    }

    fn synchronize(&self, _: Stream) -> Result<(), Error> {
        Ok(())
    }
}

/// Two floats of managed memory, which the host may read.
fn synchronised() -> ManagedTensor {
    let (mut owner, device) = (Idle(ramp(2)), Device::new(ffi::kDLCUDAManaged, 0));
    let pointer = owner.0.as_mut_ptr();
    // SAFETY: the host can read the values, which the owner keeps alive, and no work is queued.
    let buffer =
        unsafe { DeviceBuffer::from_raw_parts(pointer, 2, device, Stream::default(), owner) };
    let mut tensor = buffer.into_dlpack().unwrap();
    tensor.synchronize().unwrap();
    tensor
}

#[test]
fn managed_memory_that_a_device_may_have_used_does_not_come_back_synchronised() {
    fn never<T>(_: &T) -> Result<(), &'static str> {
        Err("never")
    }
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = never)]
    struct OnHost(#[dlpack(data)] Buffer<f32>);
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = never)]
    struct OnDevice(#[dlpack(data)] DeviceBuffer<f32>);
    #[derive(FromDlpack)]
    #[dlpack(from = ManagedTensor, check = never)]
    struct Converted;
    impl From<ManagedTensor> for Converted {
        fn from(mut tensor: ManagedTensor) -> Self {
            tensor.move_to_stream(Stream::LEGACY_DEFAULT).unwrap();
            Self
        }
    }

    fn is_readable_after<T: FromDlpack>() -> bool {
        let back = T::from_dlpack(synchronised()).err().unwrap().into_inner();
        assert_eq!(back.shape(), [2]);
        back.view().as_slice::<f32>().is_ok()
    }
    assert!(is_readable_after::<OnHost>());
    assert!(!is_readable_after::<OnDevice>());
    assert!(!is_readable_after::<Converted>());
}

#[test]
fn memory_that_storage_moved_to_a_stream_comes_back_there() {
    fn other() -> Stream {
        // SAFETY: only the hooks of `Idle` get it, and they ignore it.
        unsafe { Stream::from_raw(without_provenance_mut(0x10)) }
    }

    /// Takes a `T` as only a hand-written import can: to change it, and then to give it back.
    fn refuse<T: Adopt<ManagedTensor>>(
        source: &mut Incoming<ManagedTensor>,
        change: fn(&mut T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        source.revocable(T::SIGNATURE, |source| {
            let mut storage = T::adopt(source, Fill::SHARE)?;
            change(&mut storage).unwrap();
            storage.give_back(source);
            Err(Error::new(ErrorKind::Check, "never"))
        })
    }

    let after = |import| {
        let refused = hidden::from_dlpack(synchronised(), "Moved", &Signature::UNKNOWN, import);
        let back: ManagedTensor = refused.unwrap_err().into_inner();
        assert_eq!(back.shape(), [2]);
        (back.stream(), back.view().as_slice::<f32>().is_ok())
    };
    let untouched = after(|source, _| refuse::<ManagedTensor>(source, |_| Ok(())));
    let tensor = after(|source, _| refuse::<ManagedTensor>(source, |t| t.move_to_stream(other())));
    let buffer =
        after(|source, _| refuse::<DeviceBuffer<f32>>(source, |b| b.move_to_stream(other())));
    assert_eq!(
        [untouched, tensor, buffer],
        [(Stream::default(), true), (other(), false), (other(), false)]
    );
}

/// A view that forgot this could be lent to a device, while its lender goes on reading on the host.
#[test]
fn another_layout_over_managed_memory_is_as_synchronised_as_the_first() {
    let column = |tensor: ManagedTensor| tensor.into_builder().shape([2, 1]).build().unwrap();
    let tensor = column(synchronised());
    assert_eq!(tensor.device().kind(), ffi::kDLCUDAManaged);
    assert_eq!(tensor.view().as_slice::<f32>().unwrap(), [0.0, 1.0]);

    let mut tensor = synchronised();
    tensor.move_to_stream(Stream::default()).unwrap();
    assert_eq!(column(tensor).view().as_slice::<f32>().unwrap_err().kind(), ErrorKind::Device);
}
