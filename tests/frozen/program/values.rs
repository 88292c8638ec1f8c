//! Dtypes, devices, elements and errors.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use bytemuck::Pod;
use dlpack_runtime::element::{
    F8E3M4, F8E4M3, F8E4M3B11Fnuz, F8E4M3Fn, F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F8E8M0Fnu,
    UncheckedBool,
};
use dlpack_runtime::{
    Buffer, DataType, Device, Element, Error, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor,
    Rejected, Stream, ffi,
};

use crate::support::{Outcome, refusal, values};

implements!(DataType, Device, Stream, ErrorKind: Copy + Debug + Eq + Hash);
implements!(DataType, Device, Stream, ErrorKind, Error: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
implements!(DataType, Device: Display + FromStr<Err = Error>);
implements!(Error: Clone + std::error::Error + 'static);
implements!(Rejected<Vec<u8>>: std::error::Error + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
implements!(Rejected<ManagedTensor>: std::error::Error + Send + Sync + Unpin);
// Whatever the input is.
implements!(Rejected<*mut dyn Fn()>: std::error::Error + Sync + Unpin + Into<Error>);

#[test]
fn every_named_dtype() -> Outcome {
    let dtypes = [
        (DataType::BOOL, "bool", 6, 8),
        (DataType::I8, "int8", 0, 8),
        (DataType::I16, "int16", 0, 16),
        (DataType::I32, "int32", 0, 32),
        (DataType::I64, "int64", 0, 64),
        (DataType::U8, "uint8", 1, 8),
        (DataType::U16, "uint16", 1, 16),
        (DataType::U32, "uint32", 1, 32),
        (DataType::U64, "uint64", 1, 64),
        (DataType::F16, "float16", 2, 16),
        (DataType::F32, "float32", 2, 32),
        (DataType::F64, "float64", 2, 64),
        (DataType::BF16, "bfloat16", 4, 16),
        (DataType::COMPLEX32, "complex32", 5, 32),
        (DataType::COMPLEX64, "complex64", 5, 64),
        (DataType::COMPLEX128, "complex128", 5, 128),
        (DataType::F8_E3M4, "float8_e3m4", 7, 8),
        (DataType::F8_E4M3, "float8_e4m3", 8, 8),
        (DataType::F8_E4M3B11FNUZ, "float8_e4m3b11fnuz", 9, 8),
        (DataType::F8_E4M3FN, "float8_e4m3fn", 10, 8),
        (DataType::F8_E4M3FNUZ, "float8_e4m3fnuz", 11, 8),
        (DataType::F8_E5M2, "float8_e5m2", 12, 8),
        (DataType::F8_E5M2FNUZ, "float8_e5m2fnuz", 13, 8),
        (DataType::F8_E8M0FNU, "float8_e8m0fnu", 14, 8),
        (DataType::F6_E2M3FN, "float6_e2m3fn", 15, 6),
        (DataType::F6_E3M2FN, "float6_e3m2fn", 16, 6),
        (DataType::F4_E2M1FN, "float4_e2m1fn", 17, 4),
    ];
    for (dtype, name, code, bits) in dtypes {
        assert_eq!((dtype.code().0, dtype.bits(), dtype.lanes()), (code, bits, 1));
        assert_eq!((dtype.to_string(), name.parse()?), (name.to_owned(), dtype));
        assert_eq!(DataType::from(ffi::DLDataType::from(dtype)), dtype);
    }
    assert!("float".parse::<DataType>().is_err());
    Ok(())
}

#[test]
fn dtypes_devices_and_streams_work_in_constants() {
    const VECTOR: DataType = DataType::new(ffi::kDLFloat, 32, 4);
    const PARTS: (ffi::DLDataTypeCode, u8, u16, Option<usize>) =
        (VECTOR.code(), VECTOR.bits(), VECTOR.lanes(), VECTOR.size_of(2));
    assert_eq!(PARTS, (ffi::kDLFloat, 32, 4, Some(32)));

    static DEVICES: [Device; 4] =
        [Device::CPU, Device::cuda(1), Device::rocm(2), Device::new(ffi::kDLMetal, 3)];
    assert_eq!(DEVICES.map(|device| device.to_string()), ["cpu", "cuda:1", "rocm:2", "metal:3"]);
    const GPU: Device = Device::cuda(1);
    const PLACE: (ffi::DLDeviceType, i32, bool) = (GPU.kind(), GPU.id(), GPU.is_host());
    assert_eq!(PLACE, (ffi::kDLCUDA, 1, false));
    assert_eq!(Device::from(ffi::DLDevice::from(GPU)), GPU);
    assert_eq!(Device::default(), Device::CPU);

    static STREAMS: [Stream; 2] = [Stream::LEGACY_DEFAULT, Stream::PER_THREAD_DEFAULT];
    assert_eq!(STREAMS.map(|stream| stream.as_raw().addr()), [0, 2]);
    assert_eq!(Stream::default(), Stream::LEGACY_DEFAULT);
}

#[test]
fn constants_are_patterns() -> Outcome {
    let tensor = vec![0_f32].into_dlpack()?;
    assert!(matches!((tensor.dtype(), tensor.device()), (DataType::F32, Device::CPU)));
    assert!(matches!(tensor.dtype(), <f32 as Element>::DTYPE));
    assert!(matches!(
        (tensor.dtype().code(), tensor.device().kind()),
        (ffi::kDLFloat, ffi::kDLCPU)
    ));
    Ok(())
}

#[test]
fn every_primitive_is_an_element() {
    fn name<T: Element>() -> String {
        let tensor = Buffer::<T>::zeroed(2).into_dlpack().unwrap();
        assert_eq!(tensor.dtype(), T::DTYPE);
        format!("{}{:?}", tensor.dtype(), tensor.shape())
    }
    macro_rules! named {
        ($($type:ty = $name:expr),*) => { $(assert_eq!(name::<$type>(), $name);)* };
    }
    named!(bool = "bool[2]", f32 = "float32[2]", f64 = "float64[2]");
    named!(i8 = "int8[2]", i16 = "int16[2]", i32 = "int32[2]", i64 = "int64[2]");
    named!(u8 = "uint8[2]", u16 = "uint16[2]", u32 = "uint32[2]", u64 = "uint64[2]");
    named!(i128 = "int128[2]", u128 = "uint128[2]");
    named!(isize = format!("int{}[2]", isize::BITS), usize = format!("uint{}[2]", usize::BITS));
    named!([u8; 3] = "uint8[2, 3]", [[[[f32; 1]; 3]; 4]; 5] = "float32[2, 5, 4, 3, 1]");
}

#[test]
fn every_byte_backed_element() -> Outcome {
    macro_rules! bytes {
        ($($Element:ident = $dtype:ident),*) => {$(
            implements!($Element: Element + Pod + Debug + Default + Eq + Hash);
            implements!($Element: Unpin + UnwindSafe + RefUnwindSafe);
            let tensor = vec![$Element(7)].into_dlpack()?;
            assert_eq!(tensor.dtype(), DataType::$dtype);
            assert_eq!(Buffer::<$Element>::from_dlpack(tensor)?[0].0, 7);
        )*};
    }
    bytes!(F8E3M4 = F8_E3M4, F8E4M3 = F8_E4M3, F8E4M3B11Fnuz = F8_E4M3B11FNUZ);
    bytes!(F8E4M3Fn = F8_E4M3FN, F8E4M3Fnuz = F8_E4M3FNUZ, F8E8M0Fnu = F8_E8M0FNU);
    bytes!(F8E5M2 = F8_E5M2, F8E5M2Fnuz = F8_E5M2FNUZ, UncheckedBool = BOOL);

    assert!(bool::from(UncheckedBool(7)));
    assert_eq!(values::<bool>(&vec![UncheckedBool::from(true)]), [true]);
    let seven = vec![UncheckedBool(7)].into_dlpack()?;
    assert_eq!(refusal(Buffer::<bool>::from_dlpack(seven)), ErrorKind::Value);
    Ok(())
}

#[test]
fn each_kind_of_error_keeps_its_number() {
    let kinds = [
        ErrorKind::DataType,
        ErrorKind::Rank,
        ErrorKind::Shape,
        ErrorKind::Layout,
        ErrorKind::Alignment,
        ErrorKind::Device,
        ErrorKind::Stream,
        ErrorKind::ReadOnly,
        ErrorKind::Aliasing,
        ErrorKind::Value,
        ErrorKind::Check,
        ErrorKind::Version,
        ErrorKind::Malformed,
        ErrorKind::OutOfMemory,
        ErrorKind::Unsupported,
    ];
    for (number, kind) in kinds.into_iter().enumerate() {
        assert_eq!(Error::new(kind, number).kind() as usize, number);
    }
}

#[test]
fn a_rejection_holds_an_error_and_the_input() {
    let error = Error::new(ErrorKind::Check, format_args!("too {}", "dark"));
    let rejected = || Rejected::new(error.clone(), 7);
    assert_eq!([error.to_string(), rejected().to_string()], ["too dark", "too dark"]);
    assert_eq!(rejected().error().kind(), ErrorKind::Check);
    assert_eq!(rejected().into_error().kind(), ErrorKind::Check);
    assert_eq!(Error::from(rejected()).kind(), ErrorKind::Check);
    assert_eq!(rejected().into_inner(), 7);
    let (error, input): (Error, u8) = rejected().into_parts();
    assert_eq!(std::panic::catch_unwind(move || (error.kind(), input)).unwrap().1, 7);
}
