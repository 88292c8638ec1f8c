//! The forms that a deriving type may take, and `bound` and `crate`.

use std::marker::PhantomData;

use dlpack_runtime::{AsDlpack, Buffer, BufferMut, Element, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;

#[test]
fn const_generics_fix_sizes() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [R, C])]
    struct Fixed<T, const R: usize, const C: usize = 3>(#[dlpack(data)] Buffer<T>);

    let fixed = Fixed::<f32, 2>::from_dlpack(tensor(ramp::<f32>(6), &[2, 3])).unwrap();
    assert_eq!(fixed.into_dlpack().unwrap().shape(), [2, 3]);
    let text = "expected float32[3, 2], got float32[2, 3]";
    refuses::<Fixed<f32, 3, 2>>(tensor(ramp::<f32>(6), &[2, 3]), ErrorKind::Shape, text);
}

#[test]
fn const_generics_fix_the_rank_and_a_trailing_axis() {
    #[derive(IntoDlpack, FromDlpack)]
    struct Field<T, const RANK: usize, const N: usize>
    where
        T: Element + bytemuck::Pod,
    {
        #[dlpack(data)]
        data: Buffer<[T; N]>,
        #[dlpack(shape)]
        shape: [usize; RANK],
    }
    let input = || tensor(ramp::<i16>(12), &[2, 3, 2]);
    let field = Field::<i16, 2, 2>::from_dlpack(input()).unwrap();
    assert_eq!((field.shape, field.data[5]), ([2, 3], [10, 11]));
    assert_eq!(field.as_dlpack().unwrap().shape(), [2, 3, 2]);
    refuses::<Field<i16, 1, 2>>(input(), ErrorKind::Rank, "expected int16[_, 2]");
}

#[test]
fn an_inline_matrix_of_const_size_crosses_both_ways() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [R, C])]
    struct Inline<const R: usize, const C: usize>(#[dlpack(data, copy)] [[u8; C]; R]);

    let output = Inline([[0, 1, 2], [3, 4, 5]]).into_dlpack().unwrap();
    assert_eq!((output.shape(), values::<u8>(output.view())), (&[2, 3][..], ramp(6)));
    assert_eq!(Inline::<2, 3>::from_dlpack(output).unwrap().0, [[0, 1, 2], [3, 4, 5]]);
}

#[test]
fn a_tuple_struct_names_its_fields_through_self() {
    #[derive(IntoDlpack, FromDlpack)]
    struct Tuple(#[dlpack(shape)] [u8; 2], #[dlpack(default = 9)] u8, #[dlpack(data)] Buffer<u8>);
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [self.1, 1, _])]
    struct Rows(#[dlpack(data)] Buffer<u8>, usize);

    let Tuple(shape, nine, data) = Tuple::from_dlpack(tensor(ramp::<u8>(6), &[3, 2])).unwrap();
    assert_eq!((shape, nine, data.to_vec()), ([3, 2], 9, ramp(6)));
    let output = Rows(data, 2).into_dlpack().unwrap();
    assert_eq!(output.shape(), [2, 1, 3]);
    assert_eq!(Rows::from_dlpack(output).unwrap().1, 2);
}

#[test]
fn configured_out_fields_and_attributes_do_not_count() {
    #[derive(IntoDlpack, FromDlpack)]
    #[cfg_attr(test, dlpack(shape = [len]))]
    #[cfg_attr(not(test), dlpack(read_only))]
    struct Configured {
        #[cfg(not(test))]
        #[dlpack(data)]
        data: Missing,
        #[cfg(test)]
        #[dlpack(data)]
        data: BufferMut<u8>,
        #[cfg(not(test))]
        no_role: Missing,
        len: usize,
    }
    let configured = Configured::from_dlpack(tensor(ramp::<u8>(3), &[3])).unwrap();
    assert_eq!(configured.len, 3);
    assert!(!configured.into_dlpack().unwrap().is_read_only());
}

#[test]
fn a_drop_impl_runs_once_when_the_consumer_is_done() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [len])]
    struct Reported {
        #[dlpack(data)]
        data: Vec<u8>,
        len: usize,
        report: std::sync::mpsc::Sender<Vec<u8>>,
    }
    impl Drop for Reported {
        fn drop(&mut self) {
            self.report.send(std::mem::take(&mut self.data)).unwrap();
        }
    }
    let (report, reports) = std::sync::mpsc::channel();
    let refused = Reported { data: ramp(2), len: 3, report };
    let mut value = cannot_export(refused, ErrorKind::Shape, "length 3");
    value.len = 2;
    let mut consumer = BufferMut::<u8>::from_dlpack(value.into_dlpack().unwrap()).unwrap();
    consumer[0] = 8;
    assert_eq!(reports.try_iter().count(), 0);
    std::thread::spawn(move || drop(consumer)).join().unwrap();
    assert_eq!(reports.iter().collect::<Vec<_>>(), [[8, 1]]);
}

#[test]
fn aliases_associated_types_and_markers_need_no_bounds() {
    trait Format {
        type Sample;
        const CHANNELS: usize;
    }
    struct Stereo;
    impl Format for Stereo {
        type Sample = i16;
        const CHANNELS: usize = 2;
    }
    type Samples<F> = Buffer<<F as Format>::Sample>;

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [r#type, F::CHANNELS])]
    struct Clip<F: Format> {
        #[dlpack(data)]
        samples: Samples<F>,
        r#type: usize,
        format: PhantomData<F>,
    }
    let clip = Clip::<Stereo>::from_dlpack(tensor(ramp::<i16>(6), &[3, 2])).unwrap();
    assert_eq!(clip.into_dlpack().unwrap().shape(), [3, 2]);
    refuses::<Clip<Stereo>>(tensor(ramp::<i16>(3), &[1, 3]), ErrorKind::Shape, "int16[type, 2]");
}

#[test]
fn bound_supplies_what_an_expression_needs() {
    #[derive(IntoDlpack)]
    #[dlpack(data = self.0.as_ref(), shape = [_], bound = "C: AsRef<[f32]>")]
    struct Any<C>(C);

    let shared = std::sync::Arc::<[f32]>::from(ramp(3));
    let output = Any(shared.clone()).into_dlpack().unwrap();
    assert_eq!((address(&output), output.shape()), (shared.as_ptr().addr(), &[3][..]));
}

#[test]
fn crate_names_a_re_export_of_the_runtime() {
    mod facade {
        pub use dlpack_runtime as tensors;
    }
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)]
    #[dlpack(crate = facade::tensors)]
    #[repr(C)]
    struct Pair(u8, u8);
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, 2], crate = facade::tensors)]
    struct Pairs(#[dlpack(data)] Buffer<Pair>);

    let pairs = Pairs::from_dlpack(tensor(ramp::<u8>(4), &[2, 2])).unwrap();
    assert_eq!((pairs.0[1].0, pairs.0[1].1), (2, 3));
}

#[test]
fn a_generic_type_that_is_merely_named_like_a_container_is_storage() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, 4])]
    struct Box<T: Element>(#[dlpack(data)] Buffer<T>);

    #[derive(IntoDlpack, FromDlpack)]
    struct Vec<T: Element>(#[dlpack(data)] Box<T>);

    #[derive(IntoDlpack, FromDlpack)]
    struct Detections<T: Element>(#[dlpack(data)] Vec<T>);

    let input = tensor(ramp::<f32>(8), &[2, 4]);
    let start = address(&input);
    let output = Detections::<f32>::from_dlpack(input).unwrap().into_dlpack().unwrap();
    assert_eq!((address(&output), output.shape()), (start, &[2, 4][..]));
}
