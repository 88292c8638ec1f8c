//! The list entries that stand for several axes: `..batch`, `..` and `..element`.

use dlpack_runtime::{AsDlpack, Buffer, Element, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;
use ndarray::{Array2, ArrayD};

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [..batch, d])]
struct Rows {
    #[dlpack(data)]
    values: Buffer<f32>,
    batch: Vec<usize>,
    d: usize,
}

fn floats(shape: &[i64]) -> dlpack_runtime::ManagedTensor {
    ramp::<f32>(shape.iter().product::<i64>() as u8).into_builder().shape(shape).build().unwrap()
}

#[test]
fn a_batch_is_any_number_of_axes() {
    let many = [1, 2, 1, 1, 2, 1, 1, 1, 2, 3];
    for shape in [&[3][..], &[2, 3], &[4, 2, 3], &[0, 2, 3], &[2, 0], &many] {
        let input = floats(shape);
        let start = address(&input);
        let rows = Rows::from_dlpack(input).unwrap();
        let sizes: Vec<i64> = rows.batch.iter().chain([&rows.d]).map(|&n| n as i64).collect();
        assert_eq!(sizes, shape);
        let output = rows.into_dlpack().unwrap();
        assert_eq!((output.shape(), address(&output)), (shape, start));
    }
    refuses::<Rows>(floats(&[]), ErrorKind::Rank, "expected float32[..batch, d], got float32[]");
}

#[test]
fn a_batch_must_fit_the_storage_and_the_limit_on_rank() {
    let rows = |batch: Vec<usize>| Rows { values: ramp(6).into(), batch, d: 3 };
    assert_refused(rows(vec![3]).into_dlpack(), ErrorKind::Shape, "float32[3, 3], got 6");
    assert_refused(rows(vec![1; 64]).into_dlpack(), ErrorKind::Rank, "at most 64 axes");
}

#[test]
fn a_run_may_stand_anywhere_and_names_on_both_sides_are_bound() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [n, ..middle, 2, n])]
    struct Framed {
        #[dlpack(data)]
        values: Buffer<f32>,
        n: u8,
        middle: Box<[u32]>,
    }

    for (shape, middle) in [(&[3, 2, 3][..], &[][..]), (&[3, 5, 1, 2, 3], &[5, 1])] {
        let framed = Framed::from_dlpack(floats(shape)).unwrap();
        assert_eq!((framed.n, &*framed.middle), (3, middle));
        assert_eq!(framed.into_dlpack().unwrap().shape(), shape);
    }
    for shape in [&[3, 5, 2, 4][..], &[3, 2, 5, 3]] {
        refuses::<Framed>(floats(shape), ErrorKind::Shape, "float32[n, ..middle, 2, n]");
    }
    refuses::<Framed>(floats(&[2, 2]), ErrorKind::Rank, "got float32[2, 2]");
}

#[test]
fn an_array_fixes_the_length_of_a_batch_and_one_size_can_be_inferred_beside_it() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [..self.1, _])]
    struct Grid(#[dlpack(data)] Buffer<f32>, [usize; 2]);

    assert_eq!(Grid(ramp(24).into(), [2, 3]).into_dlpack().unwrap().shape(), [2, 3, 4]);
    assert_eq!(Grid::from_dlpack(floats(&[4, 2, 3])).unwrap().1, [4, 2]);
    refuses::<Grid>(floats(&[2, 3]), ErrorKind::Rank, "float32[..self.1, _]");
}

#[test]
fn a_batch_may_be_an_expression() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [..self.dims[1..], 2])]
    struct Pairs {
        #[dlpack(data)]
        values: Vec<f32>,
        dims: Vec<usize>,
    }

    let pairs = Pairs { values: ramp(12), dims: vec![9, 2, 3] };
    assert_eq!(pairs.into_dlpack().unwrap().shape(), [2, 3, 2]);
}

#[test]
fn bare_dots_take_any_axes_and_constrain_a_shape_field() {
    #[derive(Debug, FromDlpack)]
    #[dlpack(shape = [.., 3])]
    struct Points(#[dlpack(data)] Buffer<f32>);

    assert_eq!(Points::from_dlpack(floats(&[2, 2, 3])).unwrap().0.len(), 12);
    refuses::<Points>(floats(&[3, 2]), ErrorKind::Shape, "expected float32[.., 3]");

    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [.., 3])]
    struct Shaped(#[dlpack(data)] Buffer<f32>, #[dlpack(shape)] Vec<usize>);

    assert_eq!(Shaped::from_dlpack(floats(&[2, 1, 3])).unwrap().1, [2, 1, 3]);
    assert_eq!(Shaped(ramp(6).into(), vec![2, 3]).into_dlpack().unwrap().shape(), [2, 3]);
    let wrong = Shaped(ramp(6).into(), vec![3, 2]).into_dlpack();
    assert_refused(wrong, ErrorKind::Shape, "expected the shape [.., 3], got [3, 2]");
}

#[test]
fn around_a_shape_of_its_own_a_batch_is_a_constraint() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [..batch, 3])]
    struct Wrapped {
        #[dlpack(data, copy)]
        array: ArrayD<f32>,
        batch: Vec<usize>,
    }

    let mut wrapped = Wrapped::from_dlpack(floats(&[2, 4, 3])).unwrap();
    assert_eq!(wrapped.batch, [2, 4]);
    assert_eq!(wrapped.as_dlpack().unwrap().shape(), [2, 4, 3]);
    wrapped.batch = vec![4, 2];
    assert_refused(wrapped.as_dlpack(), ErrorKind::Shape, "the shape [4, 2, 3], got [2, 4, 3]");
    wrapped.batch = vec![8];
    assert_refused(wrapped.as_dlpack(), ErrorKind::Rank, "the shape [8, 3], got [2, 4, 3]");
}

#[test]
fn a_batch_goes_with_strides() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [..batch, d])]
    struct Strided {
        #[dlpack(data)]
        values: Buffer<f32>,
        #[dlpack(strides)]
        strides: Vec<usize>,
        batch: Vec<usize>,
        d: usize,
    }

    let value = Strided::from_dlpack(strided(ramp::<f32>(6), &[3, 2], &[1, 3], 0)).unwrap();
    assert_eq!((&*value.batch, value.d, &*value.strides), (&[3][..], 2, &[1, 3][..]));
    assert_eq!(values::<f32>(value.into_dlpack().unwrap().view()), [0.0, 3.0, 1.0, 4.0, 2.0, 5.0]);
}

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, ..element], strides = [pitch, 1])]
struct Image<P: Element> {
    #[dlpack(data)]
    pixels: Buffer<P>,
    height: usize,
    width: usize,
    pitch: usize,
}

#[test]
fn element_stands_for_the_axes_of_any_pixel() {
    fn round_trip<P: Element>(shape: &[i64]) {
        let input = ramp::<u8>(shape.iter().product::<i64>() as u8)
            .into_builder()
            .shape(shape)
            .build()
            .unwrap();
        let start = address(&input);
        let image = Image::<P>::from_dlpack(input).unwrap();
        assert_eq!((image.height, image.width, image.pitch, image.pixels.len()), (4, 5, 5, 20));
        let output = image.into_dlpack().unwrap();
        assert_eq!((output.shape(), address(&output)), (shape, start));
    }

    round_trip::<u8>(&[4, 5]);
    round_trip::<[u8; 3]>(&[4, 5, 3]);
    round_trip::<[[u8; 3]; 2]>(&[4, 5, 2, 3]);
}

#[test]
fn element_refuses_a_tensor_that_lacks_those_axes() {
    let expected = "expected uint8[height, width, 3]";
    refuses::<Image<[u8; 3]>>(tensor(ramp::<u8>(12), &[4, 3]), ErrorKind::Rank, expected);
    refuses::<Image<[u8; 3]>>(tensor(ramp::<u8>(16), &[2, 2, 4]), ErrorKind::Shape, expected);
}

#[test]
fn element_follows_a_batch_an_inferred_size_or_an_array() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [..batch, _, ..element])]
    struct Lines<P: Element> {
        #[dlpack(data)]
        pixels: Buffer<P>,
        batch: Vec<usize>,
    }

    let lines = Lines::<[u8; 3]>::from_dlpack(tensor(ramp::<u8>(24), &[2, 4, 3])).unwrap();
    assert_eq!(lines.batch, [2]);
    assert_eq!(lines.into_dlpack().unwrap().shape(), [2, 4, 3]);

    #[derive(IntoDlpack)]
    #[dlpack(shape = [2, _, ..element])]
    struct Wrapped<P: Element>(#[dlpack(data)] Array2<P>);

    let array = Array2::from_elem((2, 5), [0_u8; 3]);
    assert_eq!(Wrapped(array).into_dlpack().unwrap().shape(), [2, 5, 3]);
}

#[test]
fn a_name_on_an_elements_axis_suggests_element_when_it_refuses() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [height, width])]
    struct Trapped<P: Element> {
        #[dlpack(data)]
        pixels: Buffer<P>,
        height: usize,
        width: usize,
    }

    let remedy = "end the type's shape list with `..element`";
    refuses::<Trapped<[u8; 3]>>(tensor(ramp::<u8>(60), &[4, 5, 3]), ErrorKind::Rank, remedy);
    let image = Trapped { pixels: vec![[0_u8; 3]; 20].into(), height: 4, width: 5 };
    assert_refused(image.into_dlpack(), ErrorKind::Shape, remedy);
    let error = refusal::<Trapped<u8>>(tensor(ramp::<u8>(60), &[4, 5, 3]));
    assert!(!error.to_string().contains("..element"), "{error}");
}
