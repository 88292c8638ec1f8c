//! Records in records, and the names that they take.

use dlpack_runtime::{Buffer, ErrorKind, FromTensors, IntoTensors, Tensors};

use super::{cannot_export, ones, outline, refuses, shaped};

#[derive(Debug, IntoTensors, FromTensors)]
struct Norm {
    #[dlpack(shape = [d])]
    weight: Buffer<f32>,
    #[dlpack(shape = [d])]
    bias: Buffer<f32>,
    d: usize,
}

#[derive(Debug, IntoTensors, FromTensors)]
struct Model {
    #[dlpack(nested, rename = "encoder.layer")]
    layers: Vec<Norm>,
    #[dlpack(shape = [d])]
    scale: Buffer<f32>,
    #[dlpack(nested)]
    pooler: Option<Norm>,
    d: usize,
}

#[derive(Debug, FromTensors)]
#[dlpack(deny_unknown)]
struct Strict {
    #[dlpack(nested, rename = "model")]
    _model: Model,
}

fn norm(prefix: &str, d: usize) -> Tensors {
    shaped(&[(&format!("{prefix}.weight"), &[d]), (&format!("{prefix}.bias"), &[d])])
}

/// Layer `k` has the size `k + 1`.
fn model(prefix: &str, layers: impl IntoIterator<Item = usize>) -> Tensors {
    let layer = |k| norm(&format!("{prefix}encoder.layer.{k}"), k % 20 + 1);
    layers.into_iter().flat_map(layer).chain([(format!("{prefix}scale"), ones(&[9]))]).collect()
}

fn with(mut tensors: Tensors, name: &str) -> Tensors {
    tensors.insert(name, ones(&[1]));
    tensors
}

#[test]
fn nested_records_have_dotted_names_and_their_own_sizes() {
    let mut tensors = model("", 0..12);
    tensors.extend(norm("pooler", 4));
    let expected = outline(&tensors);
    let record = Model::from_tensors(tensors.into_iter().rev().collect()).unwrap();
    assert!(record.layers.iter().map(|layer| layer.d).eq(1..=12));
    assert_eq!((record.d, record.pooler.as_ref().unwrap().d), (9, 4));
    assert_eq!(outline(&record.into_tensors().unwrap()), expected);
    assert!(Model::from_tensors(model("", 0..1)).unwrap().pooler.is_none());
}

#[test]
fn an_error_has_the_whole_name() {
    let text = "`encoder.layer.1.bias` has d = 1, but `encoder.layer.1.weight` has d = 2";
    refuses::<Model>(with(model("", 0..2), "encoder.layer.1.bias"), ErrorKind::Shape, text);

    let mut record = Model::from_tensors(model("", 0..3)).unwrap();
    record.layers[2].d = 7;
    let text = "`encoder.layer.2.weight`, where `encoder.layer.2.d` is 7: expected storage";
    let mut record = cannot_export(record, ErrorKind::Shape, text);
    record.layers[2].d = 3;
    assert_eq!(outline(&record.into_tensors().unwrap()), outline(&model("", 0..3)));
}

#[test]
fn an_optional_record_is_whole_or_absent() {
    let text = "expected `pooler.bias`, which is missing";
    refuses::<Model>(with(model("", 0..1), "pooler.weight"), ErrorKind::Name, text);
    let text = "`pooler.weight`, `pooler.bias`, which are missing, and got `pooler.gamma`";
    refuses::<Model>(with(model("", 0..1), "pooler.gamma"), ErrorKind::Name, text);
    let record = Model::from_tensors(with(model("", 0..1), "poolers.weight")).unwrap();
    assert!(record.pooler.is_none());
}

#[test]
fn a_list_needs_every_index_from_zero() {
    let refused = |tensors, text: &str| refuses::<Model>(tensors, ErrorKind::Name, text);
    refused(model("", []), "expected `encoder.layer.0.weight`, `encoder.layer.0.bias`, which");
    refused(model("", [1]), "expected `encoder.layer.0` before `encoder.layer.1.bias`");
    refused(model("", [0, 1, 3]), "expected `encoder.layer.2` before `encoder.layer.3.bias`");
    for index in ["99999999999", "99999999999.bias", "18446744073709551615.bias", &"9".repeat(99)] {
        let name = format!("encoder.layer.{index}");
        refused(with(model("", 0..2), &name), &format!("`encoder.layer.2` before `{name}`"));
    }
    for other in ["01.bias", "+1.bias", "-1.bias", "1x.bias", "", ".", "é"] {
        let tensors = with(model("", 0..1), &format!("encoder.layer.{other}"));
        assert_eq!(Model::from_tensors(tensors).unwrap().layers.len(), 1, "{other}");
    }
}

#[test]
fn deny_unknown_covers_every_name_under_its_record() {
    assert!(Strict::from_tensors(model("model.", 0..2)).is_ok());
    for name in ["other", "model.other", "model.encoder.layer.1.other", "model.encoder.layer.01"] {
        let text = format!("got `{name}`, which is unknown");
        refuses::<Strict>(with(model("model.", 0..2), name), ErrorKind::Name, &text);
    }
    let text = "expected `model.encoder.layer.0.weight`, `model.encoder.layer.0.bias`, `model.scale`, \
                which are missing, and got `encoder.layer.0.bias`, `encoder.layer.0.weight`, \
                `encoder.layer.1.bias` and 2 more, which are unknown";
    refuses::<Strict>(model("", 0..2), ErrorKind::Name, text);

    #[derive(FromTensors)]
    struct Lax {
        #[dlpack(nested, rename = "a")]
        _strict: Strict,
    }
    assert!(Lax::from_tensors(with(model("a.model.", 0..1), "ab")).is_ok());
    refuses::<Lax>(with(model("a.model.", 0..1), "a.b"), ErrorKind::Name, "got `a.b`, which");
}

#[test]
fn a_rename_that_meets_a_nested_name_is_refused() {
    #[derive(Debug, IntoTensors, FromTensors)]
    struct Clash {
        #[dlpack(nested)]
        norm: Norm,
        #[dlpack(rename = "norm.bias")]
        bias: Buffer<f32>,
    }
    let text = "two members that are named `norm.bias`";
    refuses::<Clash>(norm("norm", 1), ErrorKind::Name, text);
    let inner = Norm::from_tensors(shaped(&[("weight", &[1]), ("bias", &[1])])).unwrap();
    let back = cannot_export(Clash { norm: inner, bias: vec![5.0].into() }, ErrorKind::Name, text);
    assert_eq!((back.bias[0], back.norm.bias[0]), (5.0, 1.0));
}
