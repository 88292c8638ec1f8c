//! Attributes that give a field its role: `shape`, `device`, `dtype` and `default`. Also the
//! attributes on a type that go with them: `device` and `read_only`.

use std::marker::PhantomData;
use std::num::NonZeroU16;

use dlpack_runtime::{
    AsDlpack, Buffer, BufferMut, DataType, Device, ErrorKind, FromDlpack, IntoDlpack, ffi,
};
use dlpack_test_support::*;
use smallvec::SmallVec;

#[derive(IntoDlpack, FromDlpack)]
struct Shaped<S> {
    #[dlpack(data)]
    data: Buffer<u8>,
    #[dlpack(shape)]
    shape: S,
}

#[test]
fn a_shape_is_any_sequence_of_any_integer() {
    macro_rules! round_trip {
        ($($shape:ty),*) => {$(
            let input = tensor(ramp::<u8>(24), &[2, 3, 4]);
            let start = address(&input);
            let shaped = Shaped::<$shape>::from_dlpack(input).unwrap();
            assert_eq!(format!("{:?}", shaped.shape), "[2, 3, 4]");
            let output = shaped.into_dlpack().unwrap();
            assert_eq!((address(&output), output.shape()), (start, &[2, 3, 4][..]));
        )*};
    }
    round_trip!([u8; 3], [u16; 3], [u32; 3], [u64; 3], [u128; 3], [usize; 3], [NonZeroU16; 3]);
    round_trip!([i8; 3], [i16; 3], [i32; 3], [i64; 3], [i128; 3], [isize; 3]);
    round_trip!(Vec<usize>, Box<[i32]>, SmallVec<[u64; 2]>, SmallVec<[i64; 4]>);
}

#[test]
fn an_array_fixes_the_rank_and_a_vector_does_not() {
    let text = "cannot import Shaped: expected uint8[_, _], got uint8[6]";
    refuses::<Shaped<[usize; 2]>>(tensor(ramp::<u8>(6), &[6]), ErrorKind::Rank, text);
    for rank in [0, 1, 7, 64] {
        let shape = vec![1; rank];
        let shaped = Shaped::<Vec<usize>>::from_dlpack(tensor(vec![5_u8], &shape)).unwrap();
        assert_eq!((&shaped.shape, &*shaped.data), (&shape, &[5][..]));
        assert_eq!(shaped.into_dlpack().unwrap().shape().len(), rank);
    }
}

#[test]
fn a_size_must_fit_its_integer() {
    let text = "expected `shape` to fit `i8`, got 200";
    refuses::<Shaped<[i8; 1]>>(tensor(ramp::<u8>(200), &[200]), ErrorKind::Shape, text);
    refuses::<Shaped<[NonZeroU16; 1]>>(tensor(ramp::<u8>(0), &[0]), ErrorKind::Shape, "got 0");
}

#[test]
fn an_impossible_shape_is_refused_on_export() {
    fn shaped<S>(shape: S) -> Shaped<S> {
        Shaped { data: ramp(1).into(), shape }
    }
    cannot_export(shaped([-1, -1]), ErrorKind::Malformed, "got -1");
    cannot_export(shaped([u64::MAX]), ErrorKind::Shape, "fit 64 signed bits");
    cannot_export(shaped([1_u64 << 32, 1 << 32]), ErrorKind::Malformed, "overflow");
    cannot_export(shaped(vec![1; 65]), ErrorKind::Rank, "at most 64 axes, got 65");
}

#[test]
fn a_contiguous_type_needs_exactly_the_length_of_its_shape() {
    for len in [0, 5, 7] {
        let shaped = Shaped { data: ramp(len).into(), shape: [2, 3] };
        let start = shaped.data.as_ptr();
        let text = format!(
            "cannot export Shaped: expected storage of length 6 for uint8[2, 3], got {len}"
        );
        let shaped = cannot_export(shaped, ErrorKind::Shape, &text);
        assert_eq!((shaped.data.as_ptr(), shaped.data.to_vec()), (start, ramp(len)));
    }
}

#[test]
fn an_empty_tensor_has_no_address_and_any_strides() {
    let input = strided(ramp::<u8>(1), &[2, 0, 3], &[-7, 9, 0], 0);
    let shaped = Shaped::<[usize; 3]>::from_dlpack(input).unwrap();
    assert_eq!((shaped.shape, shaped.data.len()), ([2, 0, 3], 0));
    assert_eq!(address(&shaped.into_dlpack().unwrap()), 0);
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Placed<D> {
    #[dlpack(data)]
    data: Buffer<u8>,
    #[dlpack(device)]
    device: D,
}

#[test]
fn a_device_field_is_filled_and_must_agree_with_the_storage() {
    let mut placed = Placed::<Device>::from_dlpack(tensor(ramp::<u8>(2), &[2])).unwrap();
    assert_eq!((placed.device, placed.as_dlpack().unwrap().device()), (Device::CPU, Device::CPU));
    placed.device = Device::cuda(1);
    let text = "expected the device of the storage, cpu, got cuda:1";
    assert_eq!(*cannot_export(placed, ErrorKind::Device, text).data, [0, 1]);
}

#[test]
fn a_device_field_may_be_the_users_own_type() {
    #[derive(Clone, Debug, PartialEq)]
    enum Backend {
        Host,
        Remote(String),
    }
    impl TryFrom<Backend> for Device {
        type Error = String;
        fn try_from(backend: Backend) -> Result<Self, String> {
            match backend {
                Backend::Host => Ok(Self::CPU),
                Backend::Remote(name) => Err(name),
            }
        }
    }
    impl From<Device> for Backend {
        fn from(device: Device) -> Self {
            if device.is_host() { Self::Host } else { Self::Remote(device.to_string()) }
        }
    }
    struct Gpu;
    impl TryFrom<Device> for Gpu {
        type Error = ();
        fn try_from(device: Device) -> Result<Self, ()> {
            if device.is_host() { Err(()) } else { Ok(Self) }
        }
    }

    let mut placed = Placed::<Backend>::from_dlpack(tensor(ramp::<u8>(2), &[2])).unwrap();
    assert_eq!(placed.device, Backend::Host);
    assert_eq!(placed.as_dlpack().unwrap().device(), Device::CPU);
    placed.device = Backend::Remote("node".into());
    cannot_export(placed, ErrorKind::Device, "the value of `device` has no DLPack device");
    let text = "expected a device that `device` can hold, got cpu";
    refuses::<Placed<Gpu>>(tensor(ramp::<u8>(2), &[2]), ErrorKind::Device, text);
}

#[test]
fn a_type_may_demand_one_kind_of_device() {
    use dlpack_runtime::DeviceBuffer;

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_], device = "cpu")]
    struct OnHost(#[dlpack(data)] DeviceBuffer<u8>);
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_], device = "cuda")]
    struct OnGpu(#[dlpack(data)] DeviceBuffer<u8>);

    let text = "expected a tensor on cuda, got one on cpu";
    refuses::<OnGpu>(tensor(ramp::<u8>(2), &[2]), ErrorKind::Device, text);
    let OnHost(buffer) = OnHost::from_dlpack(tensor(ramp::<u8>(2), &[2])).unwrap();
    let OnGpu(buffer) = cannot_export(OnGpu(buffer), ErrorKind::Device, text);
    assert_eq!(values::<u8>(OnHost(buffer).into_dlpack().unwrap().view()), [0, 1]);
}

#[derive(IntoDlpack, FromDlpack)]
struct Untyped<D = DataType, B = Buffer<u8>> {
    #[dlpack(data)]
    bytes: B,
    #[dlpack(shape)]
    shape: Vec<usize>,
    #[dlpack(dtype)]
    dtype: D,
}

fn untyped(len: usize, shape: &[usize], dtype: DataType) -> Untyped {
    Untyped { bytes: Buffer::zeroed(len), shape: shape.to_vec(), dtype }
}

#[test]
fn a_dtype_field_makes_the_storage_bytes() {
    let input = tensor(vec![1.5_f32, -2.0], &[1, 2]);
    let start = address(&input);
    let untyped = <Untyped>::from_dlpack(input).unwrap();
    assert_eq!((untyped.dtype, untyped.bytes.as_ptr().addr()), (DataType::F32, start));
    assert_eq!(*untyped.bytes, *bytemuck::bytes_of(&[1.5_f32, -2.0]));

    let output = untyped.into_dlpack().unwrap();
    assert_eq!((address(&output), output.shape()), (start, &[1, 2][..]));
    assert_eq!(values::<f32>(output.view()), [1.5, -2.0]);
}

#[test]
fn packed_types_and_lanes_are_sized_by_their_bits() {
    let lanes = DataType::new(ffi::kDLFloat, 32, 4);
    for (dtype, count, len) in
        [(DataType::F4_E2M1FN, 5, 3), (DataType::F6_E3M2FN, 5, 4), (lanes, 2, 32)]
    {
        let output = untyped(len, &[count], dtype).into_dlpack().unwrap();
        let start = address(&output);
        let back = <Untyped>::from_dlpack(output).unwrap();
        assert_eq!((back.dtype, back.bytes.len(), &back.shape), (dtype, len, &vec![count]));
        assert_eq!(back.bytes.as_ptr().addr(), start);
        for wrong in [len - 1, len + 1] {
            let text = format!("length {len} for {dtype}[{count}], got {wrong}");
            cannot_export(untyped(wrong, &[count], dtype), ErrorKind::Shape, &text);
        }
    }
}

#[test]
fn a_dtype_of_no_size_is_refused() {
    let nothing = DataType::new(ffi::kDLFloat, 0, 1);
    cannot_export(untyped(0, &[4], nothing), ErrorKind::Malformed, "expected a valid dtype");
}

#[test]
fn bools_are_read_as_bytes_but_never_written_as_bytes() {
    let input = || tensor(vec![true, false], &[2]);
    assert_eq!(*<Untyped>::from_dlpack(input()).unwrap().bytes, [1, 0]);
    refuses::<Untyped<DataType, BufferMut<u8>>>(input(), ErrorKind::DataType, "not as bytes");
}

#[test]
fn a_dtype_field_may_be_the_users_own_type() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Sample {
        Short,
        Packed24,
    }
    impl TryFrom<Sample> for DataType {
        type Error = ();
        fn try_from(sample: Sample) -> Result<Self, ()> {
            if sample == Sample::Short { Ok(Self::I16) } else { Err(()) }
        }
    }
    impl TryFrom<DataType> for Sample {
        type Error = ();
        fn try_from(dtype: DataType) -> Result<Self, ()> {
            if dtype == DataType::I16 { Ok(Self::Short) } else { Err(()) }
        }
    }

    let mut clip = Untyped::<Sample>::from_dlpack(tensor(vec![-3_i16], &[1])).unwrap();
    assert_eq!((clip.dtype, values::<i16>(clip.as_dlpack().unwrap())), (Sample::Short, vec![-3]));
    clip.dtype = Sample::Packed24;
    cannot_export(clip, ErrorKind::DataType, "the value of `dtype` has no DLPack dtype");
    let text = "expected a dtype that `dtype` can hold, got float64";
    refuses::<Untyped<Sample>>(tensor(vec![0.0_f64], &[1]), ErrorKind::DataType, text);
}

#[test]
fn defaults_fill_the_fields_with_no_role() {
    struct Metres;
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Track {
        #[dlpack(default)]
        tags: Vec<String>,
        #[dlpack(data)]
        samples: Buffer<u8>,
        #[dlpack(default = 44_100 + 3_900)]
        rate: u32,
        #[dlpack(default = "untitled".to_owned())]
        title: String,
        unit: PhantomData<Metres>,
    }
    let track = Track::from_dlpack(tensor(ramp::<u8>(2), &[2])).unwrap();
    assert_eq!((track.tags.len(), track.rate, &*track.title), (0, 48_000, "untitled"));
    assert_eq!((&*track.samples, track.unit), (&[0, 1][..], PhantomData));
}

#[test]
fn read_only_holds_for_writable_storage_and_through_nesting() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_], read_only)]
    struct Frozen(#[dlpack(data)] Vec<u8>);
    #[derive(IntoDlpack)]
    struct Outer(#[dlpack(data)] Frozen);

    let direct = Frozen(ramp(2)).into_dlpack().unwrap();
    let nested = Outer(Frozen(ramp(2))).into_dlpack().unwrap();
    let reshaped = Frozen(ramp(2)).into_builder().shape([1, 2]).build().unwrap();
    for mut tensor in [direct, nested, reshaped] {
        says(&tensor.view_mut().unwrap_err(), ErrorKind::ReadOnly, "read-only");
    }
}
