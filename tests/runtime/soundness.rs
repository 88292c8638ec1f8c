//! The smallest safe programs, and valid headers, that once gave a wrong value or a crash.

use std::thread;

use dlpack_runtime::{
    Buffer, DataType, Device, DeviceBuffer, DeviceOwner, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor, Stream, ffi,
};

use crate::producer::{Count, Producer, Tick, ramp};

#[test]
fn padded_lanes_are_sized_as_the_official_header_sizes_them() {
    // Two pairs of fp4 fill two bytes, so a tensor that starts there is apart from them.
    let at = |address: usize| {
        let producer = Producer::new(&[2], None).with(|p| {
            p.tensor.data = std::ptr::without_provenance_mut(address);
            p.tensor.device = Device::rocm(0).into();
            p.tensor.dtype = DataType::new(ffi::kDLFloat4_e2m1fn, 4, 2).into();
            p.flags = ffi::DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED;
        });
        producer.import().unwrap()
    };
    assert!(at(256).view().overlaps(&at(257).view()));
    assert!(!at(256).view().overlaps(&at(258).view()));
}

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], strides = [step])]
struct Line {
    #[dlpack(data)]
    values: Buffer<f32>,
    step: isize,
    #[dlpack(offset)]
    offset: usize,
}

#[test]
fn a_size_is_inferred_along_a_negative_stride() {
    let reversed = ramp(5).into_builder().shape([3]).strides([-2]).offset(4).build().unwrap();
    let again = Line::from_dlpack(reversed).unwrap().into_dlpack().unwrap();
    assert_eq!(again.view().copy().unwrap().view().as_slice::<f32>().unwrap(), [4.0, 2.0, 0.0]);
}

#[test]
fn a_size_is_not_guessed_along_a_stride_of_zero() {
    let broadcast = ramp(1).into_builder().shape([3]).strides([0]).build().unwrap();
    let error = Line::from_dlpack(broadcast).unwrap().into_dlpack().unwrap_err().into_error();
    assert_eq!(error.kind(), ErrorKind::Shape);
    assert!(error.to_string().contains("name a field"), "{error}");
}

#[test]
fn a_size_is_inferred_when_a_packed_stride_grows_with_it() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [2, _], strides = [_, 1])]
    struct Rows(#[dlpack(data)] Vec<f32>);

    assert_eq!(Rows(ramp(6)).into_dlpack().unwrap().shape(), [2, 3]);
}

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

#[test]
fn bools_on_a_device_are_not_lent_as_mutable_bytes() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Dynamic(#[dlpack(data)] DeviceBuffer<u8>, #[dlpack(dtype)] DataType);

    for (dtype, read_only) in [(DataType::BOOL, true), (DataType::I8, false)] {
        let producer = Producer::new(&[2], None)
            .with(|p| (p.tensor.device, p.tensor.dtype) = (Device::cuda(0).into(), dtype.into()));
        let Dynamic(bytes, got) = Dynamic::from_dlpack(producer.import().unwrap()).unwrap();
        assert_eq!((got, bytes.is_read_only()), (dtype, read_only));
    }
}

/// One crossing of some memory. Its drop counts only if that memory is still intact.
#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Link(#[dlpack(data)] Buffer<f32>, Count);

impl Drop for Link {
    fn drop(&mut self) {
        if *self.0 == [0.0, 1.0] {
            drop(Tick(self.1.clone()));
        }
    }
}

#[test]
fn a_long_chain_of_crossings_drops_on_a_small_stack() {
    const CROSSINGS: usize = 20_000;
    let drops = Count::default();
    let chain = (0..CROSSINGS).fold(ramp(2).into_dlpack().unwrap(), |tensor, _| {
        Link(Buffer::from_dlpack(tensor).unwrap(), drops.clone()).into_dlpack().unwrap()
    });
    assert_eq!(drops.get(), 0);
    let small = thread::Builder::new().stack_size(256 << 10);
    small.spawn(|| drop(chain)).unwrap().join().unwrap();
    assert_eq!(drops.get(), CROSSINGS);
}
