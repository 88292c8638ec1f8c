//! Records: `Tensors`, `IntoTensors` and `FromTensors`.

mod hostile;
mod members;
mod nested;
mod refusals;
mod sizes;

use dlpack_runtime::{ErrorKind, FromTensors, IntoTensors, ManagedTensor, Tensors};
use dlpack_test_support::*;

/// `float32` ones.
fn ones(shape: &[usize]) -> ManagedTensor {
    tensor(vec![1.0_f32; shape.iter().product()], shape)
}

/// `float32` tensors of these names and shapes.
fn shaped(shapes: &[(&str, &[usize])]) -> Tensors {
    shapes.iter().map(|&(name, shape)| (name, ones(shape))).collect()
}

/// Says `a[2, 3] b[2]`.
fn outline(tensors: &Tensors) -> String {
    Vec::from_iter(tensors.iter().map(|(name, one)| format!("{name}{:?}", one.shape()))).join(" ")
}

/// Asserts that `R` is refused so, and that every tensor comes back whole, in order, to be deleted once.
#[track_caller]
fn refuses<R: FromTensors>(tensors: Tensors, kind: ErrorKind, text: &str) {
    let count = |(name, tensor)| {
        let (tensor, drops) = counted(tensor);
        ((name, tensor), drops)
    };
    let (tensors, drops): (Tensors, Vec<_>) = tensors.into_iter().map(count).unzip();
    let states = |all: &Tensors| Vec::from_iter(all.iter().map(|(n, t)| (n.to_owned(), state(t))));
    let before = states(&tensors);
    let Err(rejected) = R::from_tensors(tensors) else { panic!("accepted {before:?}") };
    let (error, tensors) = rejected.into_parts();
    says(&error, kind, text);
    assert!(drops.iter().all(|drops| drops.count() == 0), "deleted by: {error}");
    assert_eq!(states(&tensors), before, "changed by: {error}");
    drop(tensors);
    assert!(drops.iter().all(|drops| drops.count() == 1), "after: {error}");
}

/// Asserts that the export fails so, and gives the record that came back.
#[track_caller]
fn cannot_export<R: IntoTensors>(record: R, kind: ErrorKind, text: &str) -> R {
    let (error, record) = record.into_tensors().unwrap_err().into_parts();
    says(&error, kind, text);
    record
}

#[test]
fn tensors_keep_the_order_of_insertion() {
    let mut tensors = shaped(&[("z", &[1]), ("a", &[2]), ("m", &[3]), ("a", &[4])]);
    assert_eq!((outline(&tensors).as_str(), tensors.len()), ("z[1] a[4] m[3]", 3));
    assert_eq!(tensors.insert("z", ones(&[5])).unwrap().shape(), [1]);
    assert_eq!(tensors.remove("a").unwrap().shape(), [4]);
    assert!(tensors.remove("a").is_none() && tensors.get("a").is_none());
    assert!(tensors.insert(String::from("a"), ones(&[6])).is_none());
    assert_eq!(outline(&tensors), "z[5] m[3] a[6]");
    assert!(format!("{tensors:?}").starts_with("{\"z\": ManagedTensor"));
    assert!(tensors.into_iter().map(|(name, _)| name).eq(["z", "m", "a"]));
    assert!(Tensors::new().is_empty());
}

#[test]
fn tensors_are_walked_from_either_end() {
    let tensors = shaped(&[("z", &[1]), ("a", &[2]), ("m", &[3])]);
    let borrowed: dlpack_runtime::TensorsIter<'_> = tensors.iter();
    assert_eq!(borrowed.len(), 3);
    assert!(borrowed.rev().map(|(name, _)| name).eq(["m", "a", "z"]));
    let mut owned: dlpack_runtime::TensorsIntoIter = tensors.into_iter();
    let (name, last) = owned.next_back().unwrap();
    assert_eq!((&*name, last.shape(), owned.len()), ("m", &[3][..], 2));
}
