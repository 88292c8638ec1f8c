//! Takes a tensor through a chain of conversions, and reads it naively after each.

use std::hint::black_box;

use dlpack_fuzz::model::{element_bits, offsets};
use dlpack_fuzz::{number, numbers};
use dlpack_runtime::ndarray::{ArrayHandle, ArrayHandleMut};
use dlpack_runtime::{
    Buffer, BufferMut, DataType, Device, DeviceBuffer, DeviceSlice, Element, Error, ErrorKind,
    FromDlpack, IntoDlpack, ManagedTensor,
};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

use crate::casts;

#[derive(IntoDlpack, FromDlpack)]
struct Strided<S> {
    #[dlpack(data)]
    data: S,
    #[dlpack(shape)]
    shape: Vec<usize>,
    #[dlpack(strides)]
    strides: Vec<isize>,
    #[dlpack(offset)]
    offset: usize,
}

#[derive(IntoDlpack, FromDlpack)]
struct Untyped<S> {
    #[dlpack(data)]
    data: S,
    #[dlpack(shape)]
    shape: Vec<u64>,
    #[dlpack(strides, bytes)]
    strides: Vec<i64>,
    #[dlpack(offset, bytes)]
    offset: u64,
    #[dlpack(dtype)]
    dtype: DataType,
    #[dlpack(device)]
    device: Device,
}

#[derive(IntoDlpack, FromDlpack)]
struct UntypedCopy {
    #[dlpack(data, copy)]
    data: Buffer<u8>,
    #[dlpack(shape)]
    shape: Vec<u8>,
    #[dlpack(dtype)]
    dtype: DataType,
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(order = "F")]
struct ColumnMajor<T: Element> {
    #[dlpack(data, copy)]
    data: Vec<T>,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3], strides = [pitch, _], bytes, check = Self::is_wide)]
struct Image {
    #[dlpack(data, copy)]
    data: Buffer<[i16; 3]>,
    height: u16,
    width: u16,
    pitch: u32,
}

impl Image {
    fn is_wide(&self) -> Result<(), &'static str> {
        if self.width >= self.height { Ok(()) } else { Err("too tall") }
    }
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [..batch, width, ..element])]
struct Lines<P: Element> {
    #[dlpack(data, copy)]
    data: Buffer<P>,
    batch: Vec<u16>,
    width: u8,
}

/// Memory on any device, which gets in by a conversion that may fail, and out by expressions.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(try_from = Strided<DeviceBuffer<T>>, device_data = DeviceSlice::from(&self.0.data))]
#[dlpack(shape = &self.0.shape, strides = &self.0.strides, offset = self.0.offset)]
struct Even<T: Element>(Strided<DeviceBuffer<T>>);

impl<T: Element> TryFrom<Strided<DeviceBuffer<T>>> for Even<T> {
    type Error = &'static str;

    fn try_from(inner: Strided<DeviceBuffer<T>>) -> Result<Self, Self::Error> {
        if inner.shape.len().is_multiple_of(2) { Ok(Self(inner)) } else { Err("an odd rank") }
    }
}

pub fn run(mut tensor: ManagedTensor, padded: bool, input: &mut Unstructured<'_>) -> Result<()> {
    let expected = contents(&tensor, padded);
    for _ in 0..input.int_in_range(1..=5)? {
        let (was_read_only, address) = (tensor.is_read_only(), tensor.data_ptr());
        let step = input.arbitrary::<u8>()? % 19;
        let bits = element_bits(tensor.dtype(), padded);
        let is_vast = tensor.shape().iter().zip(tensor.strides()).any(|(&size, stride)| {
            stride.checked_mul(size.max(1)).and_then(|reach| reach.checked_mul(bits)).is_none()
        });
        let outcome = match tensor.dtype() {
            _ if step < 8 => untyped_step(tensor, step),
            DataType::U8 => typed_step::<u8>(tensor, step),
            DataType::BOOL => typed_step::<bool>(tensor, step),
            DataType::I16 => typed_step::<i16>(tensor, step),
            DataType::F64 => typed_step::<f64>(tensor, step),
            _ => typed_step::<f32>(tensor, step),
        };
        tensor = match outcome {
            Ok(tensor) => tensor,
            // An export counts strides in bits, so it refuses an exabyte, even in an empty tensor.
            Err(error) if is_vast && error.kind() == ErrorKind::Malformed => return Ok(()),
            Err(error) => panic!("step {step} cannot export what it imported: {error}"),
        };
        assert!(contents(&tensor, padded) == expected, "step {step} gave {tensor:?}");
        let may_be_copy = address.is_null() || tensor.data_ptr() != address;
        assert!(may_be_copy || tensor.is_read_only() || !was_read_only, "step {step} unlocked it");
    }

    if tensor.device().is_host() && input.arbitrary()? {
        casts::check(tensor, &expected.2, input.arbitrary()?);
        return Ok(());
    }

    // Another view of the same storage: the sanitizer judges whether it lies inside.
    let rank = input.int_in_range(0..=3)?;
    let (shape, strides) = (numbers(input, rank)?, numbers(input, rank)?);
    let offset = number(input)?.wrapping_sub(1);
    if let Ok(other) = tensor.into_builder().shape(shape).strides(strides).offset(offset).build()
        && other.shape().iter().product::<i64>() <= 4096
    {
        black_box(contents(&other, padded));
    }
    Ok(())
}

type Outcome = Result<ManagedTensor, Error>;

fn untyped_step(tensor: ManagedTensor, step: u8) -> Outcome {
    match step {
        0 => tensor.view().copy().or(Ok(tensor)),
        // SAFETY: `into_raw` gives up the tensor.
        1 => unsafe { ManagedTensor::from_raw(tensor.into_raw()) },
        2 => match tensor.into_raw_legacy() {
            // SAFETY: likewise.
            Ok(raw) => unsafe { ManagedTensor::from_raw_legacy(raw) },
            Err(rejected) => Ok(rejected.into_inner()),
        },
        3 => Ok(tensor.into_builder().read_only().build()?),
        4 => through(tensor, |value: &mut Untyped<Buffer<u8>>| read(&value.data)),
        5 => through(tensor, |value: &mut Untyped<BufferMut<u8>>| rewrite(&mut value.data)),
        6 => through(tensor, |_: &mut Untyped<DeviceBuffer<u8>>| {}),
        _ => through(tensor, |value: &mut UntypedCopy| read(&value.data)),
    }
}

fn typed_step<T: Element + Copy>(mut tensor: ManagedTensor, step: u8) -> Outcome {
    match step {
        8 => through(tensor, |value: &mut Strided<Buffer<T>>| read(&value.data)),
        9 => through(tensor, |value: &mut Strided<BufferMut<T>>| rewrite(&mut value.data)),
        10 => through(tensor, |value: &mut ColumnMajor<T>| read(&value.data)),
        11 => through(tensor, |value: &mut ColumnMajor<[f32; 2]>| read(&value.data)),
        12 => through(tensor, |value: &mut Image| read(&value.data)),
        13 => through(tensor, |array: &mut ArrayHandle<T, ndarray::IxDyn>| read(array.iter())),
        // A mutable handle of booleans is not exported if it has gaps, which were never checked.
        14 if T::DTYPE != DataType::BOOL || tensor.is_contiguous() => {
            through(tensor, |array: &mut ArrayHandleMut<T, ndarray::IxDyn>| {
                rewrite(array.iter_mut())
            })
        }
        15 => through(tensor, |value: &mut Lines<T>| read(&value.data)),
        16 => through(tensor, |value: &mut Lines<[u8; 3]>| read(&value.data)),
        17 => through(tensor, |_: &mut Even<T>| {}),
        _ => {
            read(tensor.view().as_slice::<T>().unwrap_or_default());
            rewrite(tensor.view_mut().and_then(|view| view.into_slice::<T>()).unwrap_or_default());
            Ok(tensor)
        }
    }
}

/// Imports a `T` and exports it again, or takes the tensor back.
fn through<T: FromDlpack + IntoDlpack>(tensor: ManagedTensor, work: fn(&mut T)) -> Outcome {
    match T::from_dlpack(tensor) {
        Ok(mut value) => {
            work(&mut value);
            Ok(value.into_dlpack()?)
        }
        Err(rejected) => Ok(rejected.into_inner()),
    }
}

fn read<'a, T: Copy + 'a>(elements: impl IntoIterator<Item = &'a T>) {
    elements.into_iter().for_each(|element| _ = black_box(*element));
}

fn rewrite<'a, T: Copy + 'a>(elements: impl IntoIterator<Item = &'a mut T>) {
    elements.into_iter().for_each(|element| *element = black_box(*element));
}

/// The dtype, the shape, and on the host the bytes of the elements in row-major order.
fn contents(tensor: &ManagedTensor, padded: bool) -> (DataType, Vec<i64>, Vec<u8>) {
    let (dtype, shape, mut bytes) = (tensor.dtype(), tensor.shape(), Vec::new());
    let mut append = |offset: i64, len: i64| {
        let start = tensor.data_ptr().cast::<u8>().wrapping_offset(offset as isize);
        // SAFETY: a tensor on the host gets here only with real memory, and these are its elements.
        bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(start, len as usize) });
    };
    if tensor.device().is_host() && !shape.contains(&0) {
        let bits = element_bits(dtype, padded);
        let offsets = offsets(shape, tensor.strides());
        match bits % 8 {
            0 => offsets.iter().for_each(|offset| append(offset * (bits / 8), bits / 8)),
            _ => append(0, (offsets.len() as i64 * bits + 7) / 8),
        }
    }
    (dtype, shape.to_vec(), bytes)
}
