//! A dynamic tensor: an enum of buffers, to which the type around it gives a shape.

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, BufferMut, DataType, ErrorKind, FromDlpack, IntoDlpack,
};
use dlpack_test_support::*;

#[derive(Debug, IntoDlpack, FromDlpack)]
enum Elements {
    U8(Buffer<u8>),
    F32(Buffer<f32>),
}

#[derive(Debug, IntoDlpack, FromDlpack)]
struct Dynamic {
    #[dlpack(data)]
    elements: Elements,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

#[test]
fn it_has_any_rank_and_each_dtype() {
    for shape in [&[][..], &[6], &[2, 3], &[1, 2, 3], &[0, 3]] {
        let len = shape.iter().product::<i64>() as u8;
        for input in [
            ramp::<u8>(len).into_builder().shape(shape).build().unwrap(),
            ramp::<f32>(len).into_builder().shape(shape).build().unwrap(),
        ] {
            let (start, dtype) = (address(&input), input.dtype());
            let dynamic = Dynamic::from_dlpack(input).unwrap();
            assert_eq!(matches!(dynamic.elements, Elements::U8(_)), dtype == DataType::U8);
            let output = dynamic.into_dlpack().unwrap();
            assert_eq!((output.shape(), output.dtype(), address(&output)), (shape, dtype, start));
        }
    }
}

#[test]
fn a_wrong_length_dtype_or_layout_is_refused() {
    let short = Dynamic { elements: Elements::F32(ramp(5).into()), shape: vec![2, 3] };
    assert_refused(short.into_dlpack(), ErrorKind::Shape, "for float32[2, 3], got 5");
    refuses::<Dynamic>(tensor(ramp::<i64>(2), &[1, 2]), ErrorKind::DataType, "got int64");
    let transposed = strided(ramp::<f32>(6), &[3, 2], &[1, 3], 0);
    refuses::<Dynamic>(transposed, ErrorKind::Layout, "a contiguous row-major tensor");
}

#[test]
fn by_itself_or_with_no_shape_around_it_the_enum_has_one_axis() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    struct Plain(#[dlpack(data)] Elements);

    let matrix = || tensor(ramp::<f32>(6), &[2, 3]);
    refuses::<Elements>(matrix(), ErrorKind::Rank, "expected float32[_]");
    refuses::<Plain>(matrix(), ErrorKind::Rank, "expected float32[_]");
    assert_eq!(Plain(Elements::U8(ramp(6).into())).into_dlpack().unwrap().shape(), [6]);
}

#[test]
fn strides_an_offset_and_a_list_count_the_variants_own_elements() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [rows, 2])]
    struct View {
        #[dlpack(data)]
        elements: Elements,
        #[dlpack(strides, bytes)]
        strides: [isize; 2],
        #[dlpack(offset)]
        offset: usize,
        rows: usize,
    }

    let view = View::from_dlpack(strided(ramp::<f32>(6), &[3, 2], &[-1, 3], 2)).unwrap();
    assert_eq!((view.rows, view.strides, view.offset), (3, [-4, 12], 2));
    assert_eq!(values::<f32>(view.into_dlpack().unwrap().view()), [2.0, 5.0, 1.0, 4.0, 0.0, 3.0]);
}

#[test]
fn a_dtype_field_beside_it_is_compared_and_reinterprets_nothing() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, 1])]
    struct Tagged(#[dlpack(data)] Elements, #[dlpack(dtype)] DataType);

    let tagged = Tagged::from_dlpack(tensor(ramp::<f32>(2), &[2, 1])).unwrap();
    assert!(matches!(tagged, Tagged(Elements::F32(_), DataType::F32)));
    assert_eq!(tagged.as_dlpack().unwrap().shape(), [2, 1]);
    let lying = Tagged(Elements::U8(Buffer::zeroed(8)), DataType::F32);
    assert_refused(lying.into_dlpack(), ErrorKind::DataType, "the dtype of the storage, uint8");
}

#[test]
fn with_copy_it_copies_only_what_it_must() {
    #[derive(FromDlpack)]
    struct Any(#[dlpack(data, copy)] Elements, #[dlpack(shape)] Vec<usize>);

    let floats = |input| match Any::from_dlpack(input).unwrap() {
        Any(Elements::F32(floats), shape) => (floats, shape),
        Any(other, _) => panic!("{other:?}"),
    };
    let input = tensor(ramp::<f32>(6), &[2, 3]);
    let start = address(&input);
    assert_eq!(floats(input).0.as_ptr().addr(), start);
    let (copy, shape) = floats(strided(ramp::<f32>(6), &[3, 2], &[1, 3], 0));
    assert_eq!((&*copy, &*shape), (&[0.0, 3.0, 1.0, 4.0, 2.0, 5.0][..], &[3, 2][..]));
}

#[test]
fn mutable_variants_are_written_in_place_and_a_failed_check_hands_them_back() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    enum Writable {
        I32(BufferMut<i32>),
        F32(BufferMut<f32>),
    }

    #[derive(Debug, AsDlpackMut, FromDlpack)]
    #[dlpack(shape = [rows, _], check = Self::has_two_rows)]
    struct Table {
        #[dlpack(data)]
        cells: Writable,
        rows: usize,
    }

    impl Table {
        fn has_two_rows(&self) -> Result<(), &'static str> {
            if self.rows == 2 { Ok(()) } else { Err("not two rows") }
        }
    }

    refuses::<Table>(tensor(ramp::<f32>(6), &[3, 2]), ErrorKind::Check, "not two rows");
    let mut table = Table::from_dlpack(tensor(ramp::<i32>(6), &[2, 3])).unwrap();
    table.as_dlpack_mut().unwrap().into_slice::<i32>().unwrap()[5] = 9;
    assert!(matches!(&table.cells, Writable::I32(cells) if cells[5] == 9));
}
