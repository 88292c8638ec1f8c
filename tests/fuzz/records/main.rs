//! Imports nested records from tensors of any names. The verdict must match a model's, each member must
//! be the tensor of its name, a refusal must hand all back in order, and each deleter must run once.

#![no_main]

mod model;
mod types;

use dlpack_fuzz::{rarely, show, unusual};
use dlpack_runtime::{FromTensors, IntoTensors, ManagedTensor, Tensors};
use dlpack_test_support::{Drops, address, counted, tensor};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

use model::{Given, Part};

const WORDS: [&str; 14] =
    ["w", "b", "head", "heads", "layers", "encoder", "norm", "scale", "é", "", "-", "/", "0", "1"];

/// What may stand in the place of an index.
#[rustfmt::skip]
const INDICES: [&str; 14] = [
    "0", "1", "2", "10", "00", "01", "+1", "-1", "1a", "١", "",
    "18446744073709551615", "18446744073709551616", "99999999999999999999999999999999999999999",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (&choice, bytes) = bytes.split_first().unwrap_or((&0, &[]));
    let input = &mut Unstructured::new(bytes);
    let outcome = match choice % 2 {
        0 => run::<types::Model>(&model::MODEL, input),
        _ => run::<types::Strict>(&model::STRICT, input),
    };
    outcome.expect("spent input reads as zeros");
});

fn run<R: FromTensors + IntoTensors>(record: &Part, input: &mut Unstructured<'_>) -> Result<()> {
    let given = draw(record, input)?;
    show(&given);
    let (tensors, drops): (Vec<_>, Vec<_>) = given.iter().map(make).unzip();
    let tensors = Tensors::from_iter(given.iter().map(|one| &one.name).zip(tensors));
    let before = places(&tensors);

    let dropped = || Vec::from_iter(drops.iter().map(Drops::count));
    match (R::from_tensors(tensors), model::import(record, &given)) {
        (Ok(value), Ok(taken)) => {
            let after = value.into_tensors().unwrap_or_else(|error| panic!("{given:?}: {error}"));
            let place = |one: &&Given| before.iter().find(|(name, ..)| *name == one.name).cloned();
            assert_eq!(places(&after), Vec::from_iter(taken.iter().flat_map(place)), "{given:?}");
            let unknown = given.iter().map(|one| usize::from(!taken.contains(&one)));
            assert_eq!(dropped(), Vec::from_iter(unknown), "{given:?}");
        }
        (Err(rejected), Err(kinds)) => {
            assert!(kinds.contains(&rejected.error().kind()), "{given:?}: {rejected}");
            assert!(rejected.to_string().contains('`'), "it names nobody: {rejected}");
            let after = rejected.into_inner();
            assert_eq!(places(&after), before);
            assert_eq!(dropped(), vec![0; given.len()], "{given:?}");
        }
        (got, model) => {
            let got = got.map(drop).map_err(|error| error.to_string());
            panic!("{given:?} gave {got:?}, where the model has {model:?}")
        }
    }
    assert_eq!(dropped(), vec![1; given.len()], "{given:?}");
    Ok(())
}

fn make(&Given { is_float, len, .. }: &Given) -> (ManagedTensor, Drops) {
    counted(if is_float { tensor(vec![0_f32; len], &[len]) } else { tensor(vec![0; len], &[len]) })
}

/// The name, the address and the shape of each tensor, in order.
fn places(tensors: &Tensors) -> Vec<(String, usize, Vec<i64>)> {
    tensors.iter().map(|(name, one)| (name.into(), address(one), one.shape().into())).collect()
}

/// Distinct names that suit the record, with some mistakes and in any order.
fn draw(record: &Part, input: &mut Unstructured<'_>) -> Result<Vec<Given>> {
    let mut names = Vec::new();
    suitable(record, &[], &mut names, input)?;
    for _ in 0..*input.choose(&[0, 0, 1, 1, 2, 4])? {
        let Ok(k) = input.choose_index(names.len()) else { break };
        let (mut words, word) = (names[k].clone(), input.choose(&WORDS)?.to_string());
        let at = input.choose_index(words.len())?;
        match input.int_in_range(0..=5)? {
            0 => words[at] = word,
            1 => words.insert(at, word),
            2 => words.push(word),
            3 => words.truncate(at + 1),
            4 => words[at].insert_str(0, &word),
            _ => words[at].push(input.arbitrary::<u8>()?.into()),
        }
        if input.arbitrary()? {
            names.remove(k);
        }
        names.push(words);
    }

    let mut given = Vec::<Given>::new();
    while let Ok(k) = input.choose_index(names.len()) {
        let name = names.remove(k).join(".");
        let len = if name.ends_with('b') { 1 } else { 2 };
        if given.iter().all(|one| one.name != name) {
            given.push(Given { name, is_float: true, len });
        }
    }
    for _ in 0..*input.choose(&[0, 0, 0, 1, 2])? {
        let Ok(k) = input.choose_index(given.len()) else { break };
        (given[k].len, given[k].is_float) = (input.int_in_range(0..=5)?, !rarely(input)?);
    }
    Ok(given)
}

/// Adds the names of one value of `part`, each as its words. Now and then an index is wrong.
fn suitable(
    part: &Part,
    path: &[String],
    names: &mut Vec<Vec<String>>,
    input: &mut Unstructured<'_>,
) -> Result<()> {
    let below = |name: &str| [path, &Vec::from_iter(name.split('.').map(String::from))].concat();
    match part {
        Part::Member => names.push(path.into()),
        Part::Linear => suitable(&model::LINEAR, path, names, input)?,
        Part::Optional(inner) if input.arbitrary()? => suitable(inner, path, names, input)?,
        Part::Optional(_) => {}
        Part::Record { fields, .. } => {
            for (name, part) in *fields {
                suitable(part, &below(name), names, input)?;
            }
        }
        // From eleven on, the order of the names is not that of the indices.
        Part::List(record) => {
            let len = if names.is_empty() && rarely(input)? { 11 } else { 1 };
            for index in 0..*input.choose(&[len, len, len, 2, 2, 0])? {
                let odd = unusual(input, |input| input.choose(&INDICES))?;
                let index = odd.map_or(index.to_string(), <&str>::to_string);
                suitable(record, &below(&index), names, input)?;
            }
        }
    }
    Ok(())
}
