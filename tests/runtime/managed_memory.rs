//! When the host may read managed memory that a refused import hands back.

use dlpack_runtime::{
    Buffer, Device, DeviceBuffer, DeviceOwner, Error, FromDlpack, IntoDlpack, ManagedTensor,
    Stream, ffi,
};
use dlpack_test_support::floats::ramp;

#[test]
fn managed_memory_that_a_device_may_have_used_does_not_come_back_synchronised() {
    struct Idle;
    impl DeviceOwner for Idle {
        fn synchronize(&self, _: Stream) -> Result<(), Error> {
            Ok(())
        }
    }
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
        let (mut values, device) = (ramp(2), Device::new(ffi::kDLCUDAManaged, 0));
        // SAFETY: the host can read the values, which outlive the tensor, and no work is queued.
        let buffer = unsafe {
            DeviceBuffer::from_raw_parts(values.as_mut_ptr(), 2, device, Stream::default(), Idle)
        };
        let mut tensor = buffer.into_dlpack().unwrap();
        tensor.synchronize().unwrap();
        let back = T::from_dlpack(tensor).err().unwrap().into_inner();
        assert_eq!(back.shape(), [2]);
        back.view().as_slice::<f32>().is_ok()
    }
    assert!(is_readable_after::<OnHost>());
    assert!(!is_readable_after::<OnDevice>());
    assert!(!is_readable_after::<Converted>());
}
