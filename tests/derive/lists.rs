//! `shape = [...]` and `order`.

use dlpack_runtime::{AsDlpack, Buffer, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    width: u32,
    height: usize,
}

#[test]
fn names_are_read_on_export_and_filled_on_import() {
    let image = Image { pixels: ramp(24).into(), width: 4, height: 2 };
    let start = image.pixels.as_ptr();
    let tensor = image.into_dlpack().unwrap();
    assert_eq!((tensor.shape(), tensor.strides()), (&[2, 4, 3][..], &[12, 3, 1][..]));
    let image = Image::from_dlpack(tensor).unwrap();
    assert_eq!((image.pixels.as_ptr(), image.height, image.width), (start, 2, 4));
}

#[test]
fn a_refusal_says_what_was_expected_and_what_came() {
    let message = |input| refusal::<Image>(input).to_string();
    assert_eq!(
        message(tensor(ramp::<f64>(8), &[1, 2, 4])),
        "cannot import Image: expected uint8[height, width, 3], got float64[1, 2, 4]"
    );
    assert_eq!(
        message(tensor(ramp::<f64>(6), &[1, 2, 3])),
        "cannot import Image: expected uint8[height, width, 3], got float64[1, 2, 3]: \
         convert it to uint8 first"
    );
    refuses::<Image>(tensor(ramp::<i16>(3), &[1, 1, 3]), ErrorKind::DataType, "got int16[1, 1, 3]");
    refuses::<Image>(tensor(ramp::<u8>(6), &[2, 3]), ErrorKind::Rank, "got uint8[2, 3]");
    refuses::<Image>(tensor(ramp::<u8>(4), &[1, 1, 4]), ErrorKind::Shape, "got uint8[1, 1, 4]");
}

#[test]
fn a_name_used_twice_must_match_and_a_constant_may_be_named() {
    const CHANNELS: usize = 2;
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [n, n, CHANNELS, 2 * CHANNELS - 3, _])]
    struct Kernel {
        #[dlpack(data)]
        weights: Buffer<u8>,
        n: u8,
    }
    let kernel = Kernel::from_dlpack(tensor(ramp::<u8>(90), &[3, 3, 2, 1, 5])).unwrap();
    assert_eq!((kernel.n, kernel.as_dlpack().unwrap().shape()), (3, &[3, 3, 2, 1, 5][..]));
    let text = "expected uint8[n, n, 2, 1, _], got uint8[2, 3, 2, 1, 1]";
    refuses::<Kernel>(tensor(ramp::<u8>(12), &[2, 3, 2, 1, 1]), ErrorKind::Shape, text);
    refuses::<Kernel>(tensor(ramp::<u8>(3), &[1, 1, 3, 1, 1]), ErrorKind::Shape, "[1, 1, 3, 1, 1]");
}

#[test]
fn an_export_infers_one_size_from_the_length() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [2, _, columns])]
    struct Stack {
        #[dlpack(data)]
        data: Vec<u8>,
        columns: usize,
    }
    let shape = |len, columns| Stack { data: ramp(len), columns }.into_dlpack().unwrap();
    assert_eq!(shape(24, 3).shape(), [2, 4, 3]);
    assert_eq!(shape(0, 3).shape(), [2, 0, 3]);
    assert_eq!(shape(0, 0).shape(), [2, 0, 0]);
    for (len, columns) in [(25, 3), (5, 3), (4, 0)] {
        let text = format!("fills uint8[2, _, {columns}], got a length of {len}");
        cannot_export(Stack { data: ramp(len), columns }, ErrorKind::Shape, &text);
    }
}

#[test]
fn an_import_takes_any_size_for_each_blank() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_, 2, _])]
    struct Pairs(#[dlpack(data)] Buffer<u8>);

    assert_eq!(*Pairs::from_dlpack(tensor(ramp::<u8>(30), &[3, 2, 5])).unwrap().0, ramp::<u8>(30));
    refuses::<Pairs>(tensor(ramp::<u8>(3), &[1, 3, 1]), ErrorKind::Shape, "uint8[_, 2, _]");
}

#[test]
fn an_empty_list_is_a_scalar() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [])]
    struct Loss(#[dlpack(data)] Buffer<f64>);

    let scalar = Loss(vec![0.25].into()).into_dlpack().unwrap();
    assert!(scalar.shape().is_empty());
    assert_eq!(*Loss::from_dlpack(scalar).unwrap().0, [0.25]);
    refuses::<Loss>(tensor(vec![0.25], &[1]), ErrorKind::Rank, "float64[], got float64[1]");
    cannot_export(Loss(ramp(2).into()), ErrorKind::Shape, "length 1 for float64[], got 2");
}

#[test]
fn a_list_beside_a_shape_field_constrains_it() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, _, 3])]
    struct Colour {
        #[dlpack(data)]
        data: Buffer<u8>,
        #[dlpack(shape)]
        shape: Vec<usize>,
    }
    let mut colour = Colour::from_dlpack(tensor(ramp::<u8>(12), &[2, 2, 3])).unwrap();
    assert_eq!(
        (&colour.shape[..], colour.as_dlpack().unwrap().shape()),
        (&[2, 2, 3][..], &[2, 2, 3][..])
    );
    colour.shape = vec![3, 2, 2];
    let mut colour = cannot_export(colour, ErrorKind::Shape, "shape [_, _, 3], got [3, 2, 2]");
    colour.shape = vec![4, 3];
    cannot_export(colour, ErrorKind::Rank, "shape [_, _, 3], got [4, 3]");
    refuses::<Colour>(tensor(ramp::<u8>(12), &[3, 2, 2]), ErrorKind::Shape, "uint8[_, _, 3]");
}

#[test]
fn a_contiguous_type_refuses_other_layouts_and_names_copy() {
    let transposed = strided(ramp::<u8>(12), &[2, 2, 3], &[1, 2, 4], 0);
    let stepped = strided(ramp::<u8>(24), &[2, 2, 3], &[12, 3, 1], 0);
    let reversed = strided(ramp::<u8>(12), &[2, 2, 3], &[-6, 3, 1], 6);
    let broadcast = strided(ramp::<u8>(3), &[2, 2, 3], &[0, 0, 1], 0);
    for input in [transposed, stepped, reversed, broadcast] {
        let text = format!(
            "expected a contiguous row-major tensor, got shape [2, 2, 3] with strides {:?}: \
             pass a contiguous copy, or add `copy` to the data field",
            input.strides()
        );
        refuses::<Image>(input, ErrorKind::Layout, &text);
    }
}

#[test]
fn axes_of_size_one_have_no_say_in_contiguity() {
    let input = strided(ramp::<u8>(9), &[1, 2, 3], &[-40, 3, 1], 3);
    let start = address(&input);
    let image = Image::from_dlpack(input).unwrap();
    assert_eq!((image.pixels.as_ptr().addr(), &*image.pixels), (start, &[3, 4, 5, 6, 7, 8][..]));
}

#[test]
fn order_f_is_column_major() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [rows, _], order = "F")]
    struct Columns {
        #[dlpack(data)]
        data: Buffer<u8>,
        rows: usize,
    }
    let columns = Columns { data: ramp(6).into(), rows: 2 };
    let start = columns.data.as_ptr();
    let output = columns.into_dlpack().unwrap();
    assert_eq!((output.shape(), output.strides()), (&[2, 3][..], &[1, 2][..]));
    assert_eq!(values::<u8>(output.view()), [0, 2, 4, 1, 3, 5]);
    assert_eq!(Columns::from_dlpack(output).unwrap().data.as_ptr(), start);

    refuses::<Columns>(tensor(ramp::<u8>(6), &[2, 3]), ErrorKind::Layout, "column-major");
    assert_eq!(Columns::from_dlpack(tensor(ramp::<u8>(3), &[1, 3])).unwrap().rows, 1);
}

#[test]
fn order_c_is_the_default_spelt_out() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [2, 3])]
    #[dlpack(order = "C")]
    struct Rows(#[dlpack(data)] Vec<u8>);

    assert_eq!(Rows(ramp(6)).into_dlpack().unwrap().strides(), [3, 1]);
}

#[test]
fn braces_tell_a_lowercase_constant_from_a_field() {
    #[expect(non_upper_case_globals)]
    const lanes: usize = 2;
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_, { lanes }])]
    struct Lanes(#[dlpack(data)] Vec<u8>);

    assert_eq!(Lanes(ramp(6)).into_dlpack().unwrap().shape(), [3, 2]);
}

#[test]
fn a_wrapper_with_no_shape_refuses_in_the_words_of_the_type_inside() {
    #[derive(FromDlpack)]
    struct Photo {
        #[dlpack(data)]
        _image: Image,
    }
    let text = "cannot import Photo: expected uint8[height, width, 3], got float32[1, 1, 4]";
    let error = refusal::<Photo>(tensor(ramp::<f32>(4), &[1, 1, 4]));
    assert_eq!(error.to_string(), text);
}
