//! What a member may be, and the other fields beside it.

use std::marker::PhantomData;
use std::sync::Arc;

use dlpack_runtime::ErrorKind;
use dlpack_runtime::prelude::*;
use dlpack_test_support::{Drops, Token, address, counted, ramp, strided, tensor};

use super::{cannot_export, ones, outline, refuses, shaped};

#[derive(Debug, IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [n, 4])]
    obs: Buffer<f32>,
    #[dlpack(shape = [n])]
    reward: BufferMut<f32>,
    #[dlpack(shape = [n])]
    done: Option<Buffer<bool>>,
    n: usize,
}

#[test]
fn a_round_trip_shares_every_member() {
    let (obs, reward, done) = (ramp::<f32>(8), ramp::<f32>(2), vec![true, false]);
    let addresses = [obs.as_ptr().addr(), reward.as_ptr().addr(), done.as_ptr().addr()];
    let step = Step { obs: obs.into(), reward: reward.into(), done: Some(done.into()), n: 2 };
    let tensors = step.into_tensors().unwrap();
    assert_eq!(outline(&tensors), "obs[2, 4] reward[2] done[2]");
    assert!(tensors.iter().map(|(_, tensor)| address(tensor)).eq(addresses));

    let Step { obs, reward, done, n } = Step::from_tensors(tensors).unwrap();
    assert_eq!(
        [obs.as_ptr().addr(), reward.as_ptr().addr(), done.unwrap().as_ptr().addr()],
        addresses
    );
    assert_eq!((n, &obs[..]), (2, &ramp(8)[..]));
}

#[test]
fn an_absent_option_is_left_out_and_other_names_are_dropped() {
    let (extra, drops) = counted(ones(&[1]));
    let mut tensors = shaped(&[("reward", &[3]), ("obs", &[3, 4])]);
    tensors.insert("extra", extra);
    let step = Step::from_tensors(tensors).unwrap();
    assert_eq!((step.done.is_none(), drops.count()), (true, 1));
    assert_eq!(outline(&step.into_tensors().unwrap()), "obs[3, 4] reward[3]");
}

#[test]
fn each_member_is_dropped_with_its_own_tensor() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Counted(#[dlpack(data)] [u8; 2], #[expect(dead_code)] Token);
    #[derive(IntoTensors)]
    struct Pair {
        a: Counted,
        b: Counted,
        #[dlpack(default)]
        other: Token,
    }
    let [a, b, other] = <[Drops; 3]>::default();
    let pair =
        Pair { a: Counted([1, 2], a.token()), b: Counted([3, 4], b.token()), other: other.token() };
    let mut tensors = pair.into_tensors().unwrap();
    assert_eq!([a.count(), b.count(), other.count()], [0, 0, 1]);
    drop(tensors.remove("a"));
    assert_eq!([a.count(), b.count()], [1, 0]);
    assert_eq!(tensors.get("b").unwrap().view().as_slice::<u8>().unwrap(), [3, 4]);
    drop(tensors);
    assert_eq!([a.count(), b.count(), other.count()], [1, 1, 1]);
}

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<f32>,
    height: usize,
    width: usize,
}

#[derive(Debug, IntoDlpack, FromDlpack)]
enum Labels {
    Narrow(Buffer<u8>),
    Wide(Buffer<i64>),
}

#[derive(Debug, IntoTensors, FromTensors)]
struct Sample {
    #[dlpack(shape = [h, w])]
    image: Image,
    #[dlpack(shape = [h, w])]
    labels: Labels,
    h: usize,
    #[dlpack(shape = [.., w])]
    anything: ManagedTensor,
    vector: Arc<Buffer<f32>>,
}

#[test]
fn on_a_tensor_type_a_list_is_a_constraint() {
    let make = |labels: &[usize]| {
        let mut tensors = shaped(&[("image", &[2, 3]), ("anything", &[5, 1, 3]), ("vector", &[7])]);
        tensors.insert("labels", tensor(ramp::<i64>(6), labels));
        tensors
    };
    refuses::<Sample>(make(&[3, 2]), ErrorKind::Shape, "`labels` has h = 3, but `image` has h = 2");
    let mut sample = Sample::from_tensors(make(&[2, 3])).unwrap();
    assert!(matches!(sample.labels, Labels::Wide(_)) && sample.image.width == 3);

    sample.anything = ones(&[4]);
    let text = "`anything` has w = 4, but `image` has w = 3";
    let mut sample = cannot_export(sample, ErrorKind::Shape, text);
    sample.anything = ones(&[3]);
    let expected = "image[2, 3] labels[2, 3] anything[3] vector[7]";
    assert_eq!(outline(&sample.into_tensors().unwrap()), expected);
}

#[test]
fn copy_and_cast_share_what_already_fits() {
    #[derive(FromTensors)]
    struct Loose {
        #[dlpack(shape = [n], copy)]
        copied: Buffer<f32>,
        #[dlpack(shape = [n], cast)]
        cast: Buffer<f32>,
        #[dlpack(shape = [2], cast)]
        pair: Option<[i32; 2]>,
    }
    let tensors = shaped(&[("copied", &[3]), ("cast", &[3])]);
    let addresses = Vec::from_iter(tensors.iter().map(|(_, tensor)| address(tensor)));
    let loose = Loose::from_tensors(tensors).unwrap();
    assert_eq!([loose.copied.as_ptr().addr(), loose.cast.as_ptr().addr()], addresses[..]);

    let make = |last: i64| {
        Tensors::from_iter([
            ("copied", strided(ramp::<f32>(6), &[3], &[2], 0)),
            ("cast", tensor(ramp::<u8>(3), &[3])),
            ("pair", tensor(vec![1, last], &[2])),
        ])
    };
    let loose = Loose::from_tensors(make(2)).unwrap();
    assert_eq!((&*loose.copied, &*loose.cast), (&[0.0, 2.0, 4.0][..], &[0.0, 1.0, 2.0][..]));
    assert_eq!(loose.pair, Some([1, 2]));
    refuses::<Loose>(make(1 << 40), ErrorKind::Value, "`pair`: ");
}

#[test]
fn a_member_may_name_its_device() {
    #[derive(Debug, IntoTensors, FromTensors)]
    struct OnGpu {
        #[dlpack(shape = [_], device = "cuda")]
        flat: Option<DeviceBuffer<f32>>,
        #[dlpack(device = "cuda")]
        whole: Option<ManagedTensor>,
    }
    for name in ["flat", "whole"] {
        let text = format!("`{name}`: expected a tensor on cuda");
        refuses::<OnGpu>(shaped(&[(name, &[2])]), ErrorKind::Device, &text);
    }
    let host = OnGpu { flat: None, whole: Some(ones(&[2])) };
    cannot_export(host, ErrorKind::Device, "`whole`: expected a tensor on cuda");

    let on_gpu = || dlpack_test_support::inputs::on_device("cuda:1".parse().unwrap(), &[2]);
    let record = OnGpu::from_tensors(Tensors::from_iter([("flat", on_gpu()), ("whole", on_gpu())]));
    let tensors = record.unwrap().into_tensors().unwrap();
    assert!(tensors.iter().map(|(_, tensor)| tensor.device().to_string()).eq(["cuda:1"; 2]));
}

#[test]
fn a_name_may_be_raw_or_renamed_and_other_fields_have_defaults() {
    #[derive(IntoTensors, FromTensors)]
    #[dlpack(crate = dlpack_runtime)]
    struct Named<'a> {
        #[dlpack(shape = [r#in])]
        r#type: Buffer<f32>,
        #[dlpack(rename = "LayerNorm.weight")]
        norm: Buffer<f32>,
        r#in: u8,
        #[dlpack(default = "none")]
        label: &'a str,
        #[dlpack(default)]
        count: Option<usize>,
        marker: PhantomData<&'a u8>,
    }
    let named = Named::from_tensors(shaped(&[("LayerNorm.weight", &[1]), ("type", &[2])])).unwrap();
    assert_eq!((named.r#in, named.label, named.count), (2, "none", None));
    assert_eq!(outline(&named.into_tensors().unwrap()), "type[2] LayerNorm.weight[1]");
}

#[test]
fn a_record_may_be_generic() {
    #[derive(IntoTensors, FromTensors)]
    struct Points<T: Element, S, I, R, const D: usize> {
        #[dlpack(shape = [n, D, ..element])]
        points: Buffer<T>,
        #[dlpack(shape = [n])]
        weights: Option<S>,
        #[dlpack(nested)]
        more: Vec<R>,
        n: I,
    }
    #[derive(IntoTensors, FromTensors)]
    #[dlpack(bound = "T: Element")]
    struct More<T> {
        #[dlpack(copy)]
        values: Vec<T>,
    }
    let tensors = shaped(&[("points", &[5, 2, 3]), ("weights", &[5]), ("more.0.values", &[1])]);
    let expected = outline(&tensors);
    let points =
        Points::<[f32; 3], BufferMut<f32>, u16, More<f32>, 2>::from_tensors(tensors).unwrap();
    assert_eq!((points.n, points.points.len()), (5, 10));
    assert_eq!(outline(&points.into_tensors().unwrap()), expected);
}
