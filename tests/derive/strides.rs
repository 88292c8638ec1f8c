//! Strides and offsets: as fields and as lists, in elements and in bytes.

use dlpack_runtime::{AsDlpack, Buffer, BufferMut, DataType, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;

#[derive(IntoDlpack, FromDlpack)]
struct Strided<S = Buffer<i32>> {
    #[dlpack(data)]
    data: S,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [isize; 2],
    #[dlpack(offset)]
    offset: isize,
}

fn over_twelve(shape: [usize; 2], strides: [isize; 2], offset: isize) -> Strided {
    Strided { data: ramp(12).into(), shape, strides, offset }
}

#[test]
fn an_element_is_at_the_offset_plus_the_strides() {
    let value = over_twelve([2, 3], [-4, 2], 5);
    let first = (&raw const value.data[5]).addr();
    let tensor = value.into_dlpack().unwrap();
    assert_eq!((address(&tensor), tensor.byte_offset()), (first, 0));
    assert_eq!(values::<i32>(tensor.view()), [5, 7, 9, 1, 3, 5]);
}

#[test]
fn imported_data_spans_from_the_lowest_element_to_the_highest() {
    let input = strided(ramp::<i32>(12), &[2, 2], &[-6, 2], 7);
    let first = address(&input);
    let value = <Strided>::from_dlpack(input).unwrap();
    assert_eq!((value.strides, value.offset), ([-6, 2], 6));
    assert_eq!(*value.data, [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!((&raw const value.data[6]).addr(), first);
}

#[test]
fn an_axis_of_size_one_imports_with_its_canonical_stride() {
    let value = <Strided>::from_dlpack(strided(ramp::<i32>(4), &[1, 4], &[-99, 1], 0)).unwrap();
    assert_eq!((value.strides, value.offset), ([4, 1], 0));
}

#[test]
fn a_layout_must_stay_inside_the_storage() {
    assert!(over_twelve([2, 3], [9, 1], 0).into_dlpack().is_ok());
    for (strides, offset, bytes) in [
        ([10, 1], 0, "0 to 52"),
        ([9, 1], 1, "4 to 52"),
        ([-3, 1], 2, "-4 to 20"),
        ([3, 1], -1, "-4 to 20"),
    ] {
        let text = format!("with strides {strides:?}, which covers bytes {bytes}");
        let back = cannot_export(over_twelve([2, 3], strides, offset), ErrorKind::Layout, &text);
        assert_eq!(*back.data, ramp::<i32>(12));
    }
}

#[test]
fn strides_and_offsets_that_overflow_are_errors() {
    for (strides, offset) in [([isize::MAX, 1], 0), ([isize::MIN, 1], 0), ([3, 1], isize::MAX)] {
        let rejected = over_twelve([2, 3], strides, offset).into_dlpack().unwrap_err();
        let kind = rejected.error().kind();
        assert!(matches!(kind, ErrorKind::Malformed | ErrorKind::Layout), "{rejected}");
    }
}

#[test]
fn a_mutable_buffer_refuses_overlap_and_gaps_but_takes_any_order() {
    type Mutable = Strided<BufferMut<i32>>;
    let view = |strides: &[isize], offset| strided(ramp::<i32>(8), &[2, 3], strides, offset);
    refuses::<Mutable>(view(&[0, 1], 0), ErrorKind::Layout, "do not overlap");
    refuses::<Mutable>(view(&[2, 1], 0), ErrorKind::Layout, "do not overlap");
    refuses::<Mutable>(view(&[4, 1], 0), ErrorKind::Layout, "no gaps");

    let mut value = Mutable::from_dlpack(view(&[-1, 2], 1)).unwrap();
    value.data[0] = 9;
    assert_eq!(values::<i32>(value.as_dlpack().unwrap()), [1, 3, 5, 9, 2, 4]);
}

#[test]
fn negative_strides_need_an_offset_field() {
    #[derive(IntoDlpack, FromDlpack)]
    struct Forward {
        #[dlpack(data)]
        data: Buffer<i32>,
        #[dlpack(shape)]
        shape: Vec<usize>,
        #[dlpack(strides)]
        strides: Vec<i64>,
    }
    refuses::<Forward>(
        strided(ramp::<i32>(3), &[3], &[-1], 2),
        ErrorKind::Layout,
        "`offset` field",
    );

    let mut value = Forward::from_dlpack(strided(ramp::<i32>(6), &[3], &[2], 1)).unwrap();
    assert_eq!((&*value.data, &value.strides[..]), (&[1, 2, 3, 4, 5][..], &[2][..]));
    value.strides.push(1);
    cannot_export(value, ErrorKind::Rank, "one stride for each of 1 axes, got 2");
}

#[test]
fn an_offset_alone_slices_contiguous_storage() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, 2])]
    struct Tail {
        #[dlpack(data)]
        data: Buffer<i32>,
        #[dlpack(offset)]
        skip: u16,
    }
    let output = Tail { data: ramp(7).into(), skip: 3 }.into_dlpack().unwrap();
    assert_eq!((output.shape(), values::<i32>(output.view())), (&[2, 2][..], vec![3, 4, 5, 6]));
    let tail = Tail::from_dlpack(output).unwrap();
    assert_eq!((&*tail.data, tail.skip), (&[3, 4, 5, 6][..], 0));
}

#[test]
fn bytes_changes_the_unit_of_one_field() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [2, 2])]
    struct Mixed {
        #[dlpack(data)]
        data: Buffer<i32>,
        #[dlpack(strides, bytes)]
        strides: [i32; 2],
        #[dlpack(offset)]
        offset: usize,
    }
    let output =
        Mixed { data: ramp(8).into(), strides: [-16, 4], offset: 5 }.into_dlpack().unwrap();
    assert_eq!((output.strides(), values::<i32>(output.view())), (&[-4, 1][..], vec![5, 6, 1, 2]));
    let mut mixed = Mixed::from_dlpack(output).unwrap();
    assert_eq!((mixed.strides, mixed.offset), ([-16, 4], 4));
    mixed.strides = [6, 4];
    cannot_export(mixed, ErrorKind::Layout, "whole int32 elements, got 6 bytes");
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [len])]
struct Blob {
    #[dlpack(data)]
    bytes: Buffer<u8>,
    len: usize,
    #[dlpack(strides)]
    strides: [isize; 1],
    #[dlpack(offset, bytes)]
    start: usize,
    #[dlpack(dtype)]
    dtype: DataType,
}

#[test]
fn beside_a_dtype_field_an_element_is_one_of_that_dtype() {
    let blob = Blob::from_dlpack(strided(ramp::<u16>(6), &[3], &[-2], 5)).unwrap();
    assert_eq!((blob.strides, blob.start, blob.bytes.len()), ([-2], 8, 10));
    assert_eq!(values::<u16>(blob.as_dlpack().unwrap()), [5, 3, 1]);
}

#[test]
fn bytes_must_be_aligned_for_their_dtype() {
    let odd = Buffer::<u8>::zeroed(9).into_builder().shape([8]).offset(1).build().unwrap();
    let bytes = Buffer::from_dlpack(odd).unwrap();
    let blob = Blob { bytes, len: 2, strides: [1], start: 0, dtype: DataType::F32 };
    cannot_export(blob, ErrorKind::Alignment, "expected float32 aligned to 4 bytes");
}

#[test]
fn an_offset_in_bytes_need_not_be_a_multiple_of_the_element() {
    // A complex64 takes eight bytes but is aligned to four, as after a header of one word.
    let bytes = Buffer::copy_of(bytemuck::bytes_of(&[0.0_f32, 1.0, 2.0]));
    let blob = Blob { bytes, len: 1, strides: [1], start: 4, dtype: DataType::COMPLEX64 };
    let expected = num_complex::Complex::new(1.0_f32, 2.0);
    assert_eq!(values::<num_complex::Complex<f32>>(blob.as_dlpack().unwrap()), [expected]);
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3], strides = [pitch, 3, 1])]
struct Frame {
    #[dlpack(data)]
    data: Buffer<u8>,
    height: usize,
    width: usize,
    pitch: usize,
}

#[test]
fn a_strides_list_pads_rows() {
    let frame = Frame { data: ramp(16).into(), height: 2, width: 2, pitch: 8 };
    let start = frame.data.as_ptr();
    let output = frame.into_dlpack().unwrap();
    assert_eq!(values::<u8>(output.view()), [0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13]);
    let frame = Frame::from_dlpack(output).unwrap();
    assert_eq!((frame.data.as_ptr(), frame.data.len(), frame.pitch), (start, 14, 8));
}

#[test]
fn the_constants_of_a_strides_list_bind_an_import() {
    let planar = strided(ramp::<u8>(12), &[2, 2, 3], &[2, 1, 4], 0);
    let text = "expected the strides [pitch, 3, 1], got shape [2, 2, 3] with strides [2, 1, 4]";
    refuses::<Frame>(planar, ErrorKind::Layout, text);

    // One column has no step between columns to disagree with.
    let column = Frame::from_dlpack(strided(ramp::<u8>(12), &[2, 1, 3], &[9, 5, 1], 0)).unwrap();
    assert_eq!(column.pitch, 9);
}

#[test]
fn a_strides_list_in_bytes_with_blanks_and_an_inferred_size() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, width], strides = [pitch, _], bytes)]
    struct Depth {
        #[dlpack(data)]
        data: Buffer<u16>,
        width: u32,
        pitch: u32,
    }
    // The last row need not be padded.
    for len in [10, 12] {
        let output = Depth { data: ramp(len).into(), width: 2, pitch: 8 }.into_dlpack().unwrap();
        assert_eq!(values::<u16>(output.view()), [0, 1, 4, 5, 8, 9]);
        assert_eq!(Depth::from_dlpack(output).unwrap().pitch, 8);
    }
    let input = strided(ramp::<u16>(8), &[2, 2], &[4, 2], 0);
    refuses::<Depth>(input, ErrorKind::Layout, "the strides [pitch, _] in bytes");
}

#[test]
fn a_name_may_be_both_a_size_and_a_stride() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [rows, columns], strides = [1, rows])]
    struct Fortran {
        #[dlpack(data)]
        data: Buffer<u8>,
        rows: usize,
        columns: usize,
    }
    let value = Fortran::from_dlpack(strided(ramp::<u8>(6), &[2, 3], &[1, 2], 0)).unwrap();
    assert_eq!(value.as_dlpack().unwrap().strides(), [1, 2]);
    refuses::<Fortran>(strided(ramp::<u8>(9), &[2, 3], &[1, 3], 0), ErrorKind::Layout, "[1, rows]");
}

#[test]
fn a_strides_list_beside_a_strides_field_constrains_it() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [2, 2], strides = [_, 1])]
    struct Rows {
        #[dlpack(data)]
        data: Buffer<u8>,
        #[dlpack(strides)]
        strides: [usize; 2],
    }
    let mut rows = Rows::from_dlpack(strided(ramp::<u8>(7), &[2, 2], &[5, 1], 0)).unwrap();
    assert_eq!(rows.strides, [5, 1]);
    rows.strides = [1, 2];
    cannot_export(rows, ErrorKind::Layout, "expected the strides [_, 1], got [1, 2]");
    refuses::<Rows>(strided(ramp::<u8>(4), &[2, 2], &[1, 2], 0), ErrorKind::Layout, "[_, 1]");
}
