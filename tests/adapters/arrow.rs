use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Int32Type};
use arrow_array::{
    Array, ArrayRef, BooleanArray, Date32Array, Decimal128Array, DurationSecondArray,
    FixedSizeListArray, Float32Array, Int32Array, NullArray, StringArray, TimestampSecondArray,
};
use arrow_schema::DataType as ArrowType;
use dlpack_runtime::{AsDlpack, DataType, Device, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::inputs::{
    address, counted, on_device, packed, ramp, reinterpreted, strided, values,
};
use dlpack_test_support::{assert_handed_back, assert_refused, never};

fn pairs(rows: &[Option<[Option<i32>; 2]>]) -> FixedSizeListArray {
    FixedSizeListArray::from_iter_primitive::<Int32Type, _, _>(rows.iter().copied(), 2)
}

#[test]
fn a_sliced_array_exports_in_place_and_read_only() {
    let whole = Float32Array::from(ramp(6));
    let tensor = whole.slice(2, 3).into_dlpack().unwrap();
    assert_eq!(address(tensor.data_ptr()), address(&whole.values()[2]));
    assert_eq!(whole.slice(6, 0).into_dlpack().unwrap().shape(), [0]);
    drop(whole);
    assert_eq!((values(&tensor.view()), tensor.is_read_only()), (vec![2_f32, 3.0, 4.0], true));
}

#[test]
fn every_numeric_type_crosses_both_ways_in_place() {
    let types = [
        (DataType::I8, ArrowType::Int8),
        (DataType::I16, ArrowType::Int16),
        (DataType::I32, ArrowType::Int32),
        (DataType::I64, ArrowType::Int64),
        (DataType::U8, ArrowType::UInt8),
        (DataType::U16, ArrowType::UInt16),
        (DataType::U32, ArrowType::UInt32),
        (DataType::U64, ArrowType::UInt64),
        (DataType::F16, ArrowType::Float16),
        (DataType::F32, ArrowType::Float32),
        (DataType::F64, ArrowType::Float64),
    ];
    for (dtype, arrow_type) in types {
        let tensor = reinterpreted(&[0; 16], dtype, &[2], &[1]);
        let first = tensor.data_ptr();
        let array = ArrayRef::from_dlpack(tensor).unwrap();
        assert_eq!((array.data_type(), array.len()), (&arrow_type, 2));
        let view = array.as_ref().as_dlpack().unwrap();
        assert_eq!((view.dtype(), view.data_ptr()), (dtype, first));
    }
}

#[test]
fn each_level_of_lists_is_an_axis() {
    let (tensor, drops) = counted(ramp(24), &[4, 3, 2]);
    let first = address(tensor.data_ptr());
    let lists = FixedSizeListArray::from_dlpack(tensor).unwrap();
    lists.to_data().validate_full().unwrap();
    let pair = lists.value(1).as_fixed_size_list().value(2);
    assert_eq!(pair.as_primitive::<Float32Type>().values(), &[10.0, 11.0]);

    let tensor = lists.slice(1, 2).into_dlpack().unwrap();
    drop((lists, pair));
    assert_eq!((tensor.shape(), address(tensor.data_ptr())), (&[2, 3, 2][..], first + 24));
    assert_eq!((values(&tensor.view()), drops.count()), (ramp(18)[6..].to_vec(), 0));
    drop(tensor);
    assert_eq!(drops.count(), 1);

    let imported = FixedSizeListArray::from_dlpack(packed(vec![1, 2], &[1, 2])).unwrap();
    assert_eq!(imported, pairs(&[Some([Some(1), Some(2)])]));
}

#[test]
fn empty_tensors_keep_their_shape() {
    for shape in [&[0][..], &[0, 3], &[3, 0], &[2, 0, 4]] {
        let array = ArrayRef::from_dlpack(packed(ramp(0), shape)).unwrap();
        array.to_data().validate_full().unwrap();
        assert_eq!(array.into_dlpack().unwrap().shape(), shape);
    }
}

#[test]
fn nulls_are_refused_unless_they_are_sliced_away() {
    let holes = Int32Array::from(vec![None, Some(1), Some(2)]);
    assert_eq!(values::<i32>(&holes.slice(1, 2).as_dlpack().unwrap()), [1, 2]);
    assert_refused(holes.into_dlpack(), ErrorKind::Value, "no nulls, got 1");

    let lists = pairs(&[None, Some([Some(1), None]), Some([Some(3), Some(4)])]);
    assert_refused(lists.slice(0, 1).into_dlpack(), ErrorKind::Value, "no nulls");
    assert_refused(lists.slice(1, 1).into_dlpack(), ErrorKind::Value, "no nulls");
    assert_eq!(values::<i32>(&lists.slice(2, 1).as_dlpack().unwrap()), [3, 4]);
}

#[test]
fn other_types_are_refused_by_name() {
    let arrays: [(ArrayRef, &str); 7] = [
        (Arc::new(BooleanArray::from(vec![true])), "Boolean, whose booleans are packed in bits"),
        (Arc::new(Date32Array::from(vec![1])), "Date32, a temporal type"),
        (Arc::new(TimestampSecondArray::from(vec![1])), "Timestamp(s), a temporal type"),
        (Arc::new(DurationSecondArray::from(vec![1])), "Duration(s), a temporal type"),
        (Arc::new(Decimal128Array::from(vec![1])), "Decimal128(38, 10), a decimal type"),
        (Arc::new(NullArray::new(1)), "got Null"),
        (Arc::new(StringArray::from(vec!["a"])), "got Utf8"),
    ];
    for (array, words) in arrays {
        assert_refused(array.into_dlpack(), ErrorKind::DataType, words);
    }
    assert_refused(Date32Array::from(vec![1]).into_dlpack(), ErrorKind::DataType, "Date32");
    assert_refused(Date32Array::from_dlpack(packed(vec![1], &[1])), ErrorKind::DataType, "Date32");
    assert_refused(
        ArrayRef::from_dlpack(packed(vec![true], &[1])),
        ErrorKind::DataType,
        "got bool",
    );
}

#[test]
fn a_wrong_tensor_is_refused_by_its_cause() {
    assert_refused(Int32Array::from_dlpack(packed(ramp(2), &[2])), ErrorKind::DataType, "int32[_]");
    assert_refused(Float32Array::from_dlpack(packed(ramp(2), &[1, 2])), ErrorKind::Rank, "[_]");
    assert_refused(
        FixedSizeListArray::from_dlpack(packed(ramp(2), &[2])),
        ErrorKind::Rank,
        "2 or more",
    );
    let import = ArrayRef::from_dlpack;
    assert_refused(import(packed(ramp(1), &[])), ErrorKind::Rank, "1 or more");
    assert_refused(import(packed(ramp(0), &[0, 1 << 31])), ErrorKind::Shape, "2147483647");
    assert_refused(import(strided(ramp(4), &[2], &[2], 0)), ErrorKind::Layout, "`copy`");
    assert_refused(import(on_device(Device::cuda(0), &[2])), ErrorKind::Device, "cuda:0");
}

#[test]
fn arrow_never_writes_to_an_adopted_tensor() {
    let array = Float32Array::from_dlpack(packed(ramp(2), &[2])).unwrap();
    assert!(array.unary_mut(|value| value + 1.0).is_err());
}

#[test]
fn an_array_is_a_data_field() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [rows, 2])]
    struct Embeddings {
        #[dlpack(data, copy)]
        column: FixedSizeListArray,
        rows: usize,
    }
    #[derive(FromDlpack)]
    #[dlpack(check = never)]
    struct Picky(#[dlpack(data)] Float32Array);

    let copy = Embeddings::from_dlpack(strided(ramp(6), &[3, 2], &[1, 3], 0)).unwrap();
    assert_eq!((copy.rows, copy.column.len()), (3, 3));
    let tensor = copy.into_dlpack().unwrap();
    assert_eq!(tensor.view().as_slice::<f32>().unwrap(), [0.0, 3.0, 1.0, 4.0, 2.0, 5.0]);
    let first = tensor.data_ptr();
    assert_eq!(Embeddings::from_dlpack(tensor).unwrap().into_dlpack().unwrap().data_ptr(), first);
    assert_handed_back::<Picky, f32>(packed(ramp(2), &[2]));
}
