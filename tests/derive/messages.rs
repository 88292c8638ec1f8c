//! A refusal's remedy suits what was refused, and following it works. What a Python caller hears is in
//! `tests/python/protocol/test_messages.py`.

use std::sync::Arc;

use dlpack_runtime::ndarray::ArrayHandleMut;
use dlpack_runtime::{
    Buffer, BufferMut, Device, DeviceSliceMut, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor,
};
use dlpack_test_support::*;
use ndarray::{ArrayViewMut1, Ix1};

#[derive(Debug, FromDlpack)]
#[dlpack(shape = [_])]
struct Shared<S>(#[dlpack(data)] S);

#[derive(Debug, FromDlpack)]
#[dlpack(shape = [_, _])]
struct Rows<S>(#[dlpack(data)] S);

#[derive(Debug, FromDlpack)]
#[dlpack(shape = [_])]
struct Copied<S>(#[dlpack(data, copy)] S);

fn column() -> ManagedTensor {
    strided(ramp::<f32>(4), &[2], &[2], 0)
}

fn doubles() -> ManagedTensor {
    tensor(ramp::<f64>(2), &[2])
}

fn floats() -> ManagedTensor {
    tensor(ramp::<f32>(2), &[2])
}

#[track_caller]
fn ends_with(error: &Error, remedy: &str) {
    assert!(error.to_string().ends_with(remedy), "{error}");
}

#[test]
fn a_rust_caller_is_told_of_both_ways_to_read_a_column() {
    let remedy = ": pass a contiguous copy, or add `copy` to the data field";
    ends_with(&refusal::<Shared<Buffer<f32>>>(column()), remedy);
    assert_eq!(
        *Shared::<Buffer<f32>>::from_dlpack(column().view().copy().unwrap()).unwrap().0,
        [0.0, 2.0]
    );
    assert_eq!(*Copied::<Buffer<f32>>::from_dlpack(column()).unwrap().0, [0.0, 2.0]);
}

#[test]
fn a_copy_is_told_to_convert_although_it_can_be_written() {
    ends_with(&refusal::<Copied<Vec<f32>>>(doubles()), ": convert it to float32 first");
    assert_eq!(Copied::<Vec<f32>>::from_dlpack(floats()).unwrap().0, [0.0, 1.0]);
}

#[test]
fn what_is_written_is_never_told_to_copy_or_convert() {
    #[derive(Debug, FromDlpack)]
    enum Either {
        Read(Buffer<u8>),
        Written(BufferMut<f32>),
    }
    #[derive(Debug, FromDlpack)]
    #[dlpack(shape = [_], device = "cpu", read_only)]
    struct OnCpu(#[dlpack(data)] BufferMut<f32>);

    let faults: [fn() -> ManagedTensor; 6] = [
        column,
        doubles,
        || strided(ramp::<f32>(2), &[2], &[-1], 1),
        || strided(ramp::<f32>(2), &[2], &[0], 0),
        || Arc::<[f32]>::from([0.0; 2]).into_dlpack().unwrap(),
        || inputs::on_device(Device::cuda(0), &[2]),
    ];
    let imports: [fn(ManagedTensor) -> Result<(), Error>; 11] = [
        |x| Ok(BufferMut::<f32>::from_dlpack(x).map(drop)?),
        |x| Ok(Shared::<BufferMut<f32>>::from_dlpack(x).map(drop)?),
        |x| Ok(Shared::<Shared<BufferMut<f32>>>::from_dlpack(x).map(drop)?),
        |x| Ok(ArrayHandleMut::<f32, Ix1>::from_dlpack(x).map(drop)?),
        |x| Ok(Either::from_dlpack(x).map(drop)?),
        |x| Ok(OnCpu::from_dlpack(x).map(drop)?),
        |mut x| Shared::<&mut [f32]>::from_dlpack(x.view_mut()?).map(drop),
        |mut x| ArrayViewMut1::<f32>::from_dlpack(x.view_mut()?).map(drop),
        |mut x| DeviceSliceMut::<f32>::from_dlpack(x.view_mut()?).map(drop),
        |mut x| x.view_mut()?.into_slice::<f32>().map(drop),
        |mut x| x.view_mut()?.into_raw_parts::<f32, [usize; 1], [usize; 1]>().map(drop),
    ];
    for import in imports {
        let messages = faults.iter().filter_map(|fault| import(fault()).err());
        let messages = Vec::from_iter(messages.map(|error| error.to_string()));
        assert!(messages.len() >= 4, "{messages:?}");
        for message in messages {
            assert!(
                !["copy", "convert", "move"].iter().any(|word| message.contains(word)),
                "{message}"
            );
            assert!(message.contains(": allocate "), "{message}");
        }
        // Each remedy describes this tensor.
        import(floats()).unwrap();
    }
    assert!(matches!(Either::from_dlpack(floats()), Ok(Either::Written(x)) if *x == [0.0, 1.0]));
    assert!(
        matches!(Either::from_dlpack(tensor(vec![7_u8], &[1])), Ok(Either::Read(x)) if *x == [7])
    );
    assert_eq!(*OnCpu::from_dlpack(floats()).unwrap().0, [0.0, 1.0]);
}

#[derive(Debug, FromDlpack)]
#[allow(dead_code, reason = "only the refusals matter")]
enum Matrix {
    Single(Rows<Buffer<f32>>),
    Double(Rows<Buffer<f64>>),
    Bytes(Rows<Buffer<u8>>),
}

#[test]
fn an_enum_gives_the_reason_of_the_variant_whose_dtype_matched() {
    let error = refusal::<Matrix>(floats());
    let expected = "no variant fits\n  Single: expected float32[_, _], got float32[2]";
    assert_eq!(
        (error.kind(), error.to_string()),
        (ErrorKind::Rank, format!("cannot import Matrix: {expected}"))
    );
    assert!(matches!(Matrix::from_dlpack(tensor(ramp::<f32>(2), &[1, 2])), Ok(Matrix::Single(_))));
}

#[test]
fn an_enum_lists_its_dtypes_if_none_matched() {
    let listed = "cannot import Matrix: expected float32, float64 or uint8, got";
    let error = refusal::<Matrix>(tensor(ramp::<i32>(2), &[1, 2]));
    assert_eq!(error.to_string(), format!("{listed} int32[1, 2]: convert it to float32 first"));
    // A conversion alone would not mend this one.
    let error = refusal::<Matrix>(tensor(ramp::<i32>(2), &[2]));
    assert_eq!(
        (error.kind(), error.to_string()),
        (ErrorKind::DataType, format!("{listed} int32[2]"))
    );
}

#[test]
fn a_borrow_is_not_told_to_add_a_copy_that_it_cannot_own() {
    let transposed = || strided(ramp::<f32>(4), &[2, 2], &[1, 2], 0);
    let error = Rows::<&[f32]>::from_dlpack(transposed().view()).unwrap_err();
    ends_with(&error, ": pass a contiguous copy, or use a `Buffer` with `copy` as the data field");

    #[derive(FromDlpack)]
    #[dlpack(shape = [_, _])]
    struct Mended(#[dlpack(data, copy)] Buffer<f32>);
    let (packed, expected) = (transposed().view().copy().unwrap(), [0.0, 2.0, 1.0, 3.0]);
    assert_eq!(Rows::<&[f32]>::from_dlpack(packed.view()).unwrap().0, expected);
    assert_eq!(*Mended::from_dlpack(transposed().view()).unwrap().0, expected);
}
