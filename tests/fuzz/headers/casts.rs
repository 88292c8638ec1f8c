//! Imports a tensor with `cast`, and converts each element by itself beside that.

use std::fmt::Debug;

use dlpack_fuzz::model::integer;
use dlpack_runtime::{Buffer, DataType, Element, ErrorKind, FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [..])]
struct Cast<T: Element>(#[dlpack(data, cast)] Buffer<T>);

/// `bytes` are those of the host tensor's elements, in row-major order.
pub fn check(tensor: ManagedTensor, bytes: &[u8], target: u8) {
    let dtype = tensor.dtype();
    let items = bytes.chunks(usize::from(dtype.bits()).div_ceil(8));
    let integers: Option<Vec<_>> = items.clone().map(|item| integer(dtype, item)).collect();
    // The model has no word on an empty tensor's dtype, or on a value that saturated.
    let integers = integers.filter(|values| !values.is_empty() && !values.contains(&i128::MAX));
    let floats: Option<Vec<_>> = items.map(|item| float(dtype, item)).collect();
    let floats = floats.filter(|values| !values.is_empty());

    macro_rules! to_float {
        ($T:ty) => {{
            let from_integers = integers.map(|all| all.iter().map(|&one| one as $T).collect());
            let from_floats = floats.map(|all| all.iter().map(|&one| one as $T).collect());
            let is_same = |a: &$T, b: &$T| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
            compare(tensor, from_integers.or(from_floats).map(Ok), is_same)
        }};
    }
    match target % 6 {
        0 => to_float!(f32),
        1 => to_float!(f64),
        2 => to_integer::<u8>(tensor, integers, floats.is_some()),
        3 => to_integer::<i16>(tensor, integers, floats.is_some()),
        4 => to_integer::<i32>(tensor, integers, floats.is_some()),
        _ => to_integer::<u64>(tensor, integers, floats.is_some()),
    }
}

fn float(dtype: DataType, bytes: &[u8]) -> Option<f64> {
    match dtype {
        DataType::BF16 => Some(f32::from_le_bytes([0, 0, bytes[0], bytes[1]]).into()),
        DataType::F32 => Some(f32::from_le_bytes(bytes.try_into().ok()?).into()),
        DataType::F64 => Some(f64::from_le_bytes(bytes.try_into().ok()?)),
        _ => None,
    }
}

fn to_integer<T: Element + Debug + PartialEq + TryFrom<i128>>(
    tensor: ManagedTensor,
    integers: Option<Vec<i128>>,
    is_float: bool,
) {
    let narrow = |value| T::try_from(value).map_err(|_| ErrorKind::Value);
    let expected = integers.map(|values| values.into_iter().map(narrow).collect());
    compare(tensor, expected.or(is_float.then_some(Err(ErrorKind::DataType))), T::eq);
}

fn compare<T: Element + Debug>(
    tensor: ManagedTensor,
    expected: Option<Result<Vec<T>, ErrorKind>>,
    is_same: impl Fn(&T, &T) -> bool,
) {
    match (Cast::<T>::from_dlpack(tensor), expected) {
        (_, None) => {}
        (Ok(Cast(got)), Some(Ok(expected))) => assert!(
            got.len() == expected.len() && got.iter().zip(&expected).all(|(a, b)| is_same(a, b)),
            "got {got:?}, where the model has {expected:?}"
        ),
        (Err(got), Some(Err(kind))) => assert_eq!(got.error().kind(), kind, "{got}"),
        (got, model) => panic!("got {:?}, where the model has {model:?}", got.map(|cast| cast.0)),
    }
}
