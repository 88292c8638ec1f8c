//! The sizes that members share.

use dlpack_runtime::{Buffer, ErrorKind, FromTensors, IntoTensors};

use super::{cannot_export, outline, refuses, shaped};

#[derive(Debug, IntoTensors, FromTensors)]
struct Batched {
    #[dlpack(shape = [..batch, 2 * d], copy)]
    x: Vec<f32>,
    #[dlpack(shape = [d], copy)]
    scale: Vec<f32>,
    #[dlpack(shape = [..batch, k], copy)]
    extra: Option<Vec<f32>>,
    batch: Vec<u8>,
    k: Option<usize>,
}

fn batched(batch: &[u8], x: usize, scale: usize) -> Batched {
    Batched { x: vec![0.0; x], scale: vec![0.0; scale], extra: None, batch: batch.into(), k: None }
}

#[test]
fn an_import_fills_the_fields_of_sizes() {
    let mut tensors = shaped(&[("x", &[2, 5, 6]), ("scale", &[3]), ("extra", &[2, 5, 7])]);
    let record = Batched::from_tensors(tensors).unwrap();
    assert_eq!((&record.batch[..], record.k), (&[2, 5][..], Some(7)));

    tensors = record.into_tensors().unwrap();
    assert_eq!(outline(&tensors), "x[2, 5, 6] scale[3] extra[2, 5, 7]");
    tensors.remove("extra");
    assert_eq!(Batched::from_tensors(tensors).unwrap().k, None);
}

#[test]
fn a_refusal_names_the_member_and_what_bound_the_size() {
    let refused = |shapes, kind, text| refuses::<Batched>(shaped(shapes), kind, text);
    let text = "cannot import Batched: `scale` has d = 4, but `x` has d = 3";
    refused(&[("x", &[2, 6]), ("scale", &[4])], ErrorKind::Shape, text);
    refused(&[("x", &[7]), ("scale", &[3])], ErrorKind::Shape, "`x` has 2 * d = 7, but no size");
    let text = "`extra` has batch = [3], but `x` has batch = [2]";
    refused(&[("x", &[2, 6]), ("scale", &[3]), ("extra", &[3, 1])], ErrorKind::Shape, text);
    let text = "`scale`: expected float32[d], got float32[3, 1]";
    refused(&[("x", &[6]), ("scale", &[3, 1])], ErrorKind::Rank, text);
    refused(&[("x", &[300, 2]), ("scale", &[1])], ErrorKind::Shape, "`batch` to fit `u8`, got 300");
}

#[test]
fn an_export_infers_a_size_that_has_no_field_and_members_must_agree() {
    assert_eq!(outline(&batched(&[2], 12, 3).into_tensors().unwrap()), "x[2, 6] scale[3]");
    let text = "cannot export Batched: `scale` has d = 4, but `x` has d = 3";
    cannot_export(batched(&[2], 12, 4), ErrorKind::Shape, text);
    let text =
        "`x`, where `batch` is [2]: expected storage that fills float32[2, _], got a length of 13";
    let mut back = cannot_export(batched(&[2], 13, 3), ErrorKind::Shape, text);

    // A field that is `None` is inferred too.
    back.x.pop();
    back.extra = Some(vec![0.0; 10]);
    assert_eq!(outline(&back.into_tensors().unwrap()), "x[2, 6] scale[3] extra[2, 5]");
}

#[test]
fn an_empty_member_takes_its_size_from_the_others() {
    assert_eq!(outline(&batched(&[0], 0, 3).into_tensors().unwrap()), "x[0, 6] scale[3]");
    cannot_export(batched(&[0], 6, 3), ErrorKind::Shape, "`batch` is [0] and `scale` has d = 3");
}

#[test]
fn formulas_are_computed_from_the_fields() {
    #[derive(Debug, IntoTensors)]
    struct Chroma {
        #[dlpack(shape = [(h + 1) / 2, w - 1, 2])]
        pairs: Vec<[u8; 2]>,
        #[dlpack(shape = [_, w, ..element])]
        triples: Vec<[u8; 3]>,
        h: i64,
        w: i64,
    }
    let chroma = |h, w| Chroma { pairs: vec![[0; 2]; 6], triples: vec![[0; 3]; 20], h, w };
    assert_eq!(outline(&chroma(3, 4).into_tensors().unwrap()), "pairs[2, 3, 2] triples[5, 4, 3]");
    let text = "`pairs`, where `h` is 5 and `w` is 4: expected storage of length 9";
    cannot_export(chroma(5, 4), ErrorKind::Shape, text);
    cannot_export(chroma(3, 0), ErrorKind::Shape, "size of w - 1, which is -1 where `w` is 0");
    cannot_export(chroma(i64::MAX, 4), ErrorKind::Shape, "which overflows");
    cannot_export(chroma(-1, 4), ErrorKind::Shape, "expected `h` to be 0 or more");
}

#[test]
fn a_formula_waits_for_a_later_member() {
    #[derive(FromTensors)]
    struct Planes {
        #[dlpack(shape = [(h + 1) / 2])]
        _chroma: Buffer<f32>,
        #[dlpack(shape = [h])]
        _luma: Buffer<f32>,
    }
    assert!(Planes::from_tensors(shaped(&[("_chroma", &[3]), ("_luma", &[5])])).is_ok());
    let text = "`_chroma` has (h + 1) / 2 = 2, but it is 3 where `_luma` has h = 5";
    refuses::<Planes>(shaped(&[("_chroma", &[2]), ("_luma", &[5])]), ErrorKind::Shape, text);
}

#[test]
fn batch_axes_are_bounded_and_must_be_given() {
    cannot_export(batched(&[1; 64], 2, 1), ErrorKind::Rank, "`x` has 65 axes");
    #[derive(Debug, IntoTensors)]
    struct Maybe {
        #[dlpack(shape = [..batch])]
        x: Option<Vec<u8>>,
        batch: Option<Vec<usize>>,
    }
    assert!(Maybe { x: None, batch: None }.into_tensors().unwrap().is_empty());
    let lost = Maybe { x: Some(vec![1]), batch: None };
    cannot_export(lost, ErrorKind::Shape, "`x` needs the sizes of `batch`, got `None`");
}
