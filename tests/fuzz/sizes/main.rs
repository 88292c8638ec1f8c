//! Binds any shapes to any lists with arithmetic. The verdict, the names' values and the shape of an
//! output must match a model's, whichever tensor comes first.

#![no_main]

mod model;

use std::cell::RefCell;

use dlpack_fuzz::{number, numbers, rarely, show, unusual};
use dlpack_runtime::__private::{Access, Axis, Operator, Signature, Sizes};
use dlpack_runtime::{Error, ErrorKind};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

use model::{Case, Entry, Names};

const NAMES: [&str; 3] = ["a", "b", "c"];
const TENSORS: [&str; 4] = ["w", "x", "y", "z"];
const FLAT: &Signature = &Signature::flat::<u8>(Access::ReadOnly);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut case = draw(&mut Unstructured::new(bytes)).expect("spent input reads as zeros");
    show(&case);
    let expected = case.solve();
    for _ in 0..2 {
        let lists = Lists::default();
        match (bind(&case, &lists), &expected) {
            (Ok(sizes), Some(names)) => {
                assert_eq!([0, 1, 2].map(|slot| sizes.get(slot)), names.sizes, "{case:?}");
                assert_eq!(sizes.rest("batch"), names.batch.as_deref(), "{case:?}");
                let shape = sizes.shape_of("out", &lists.signature(&case.output));
                let shape = shape.map(|shape| shape.map(|sizes| sizes.to_vec()));
                assert_eq!(shape.map_err(check_refusal), names.shape(&case.output), "{case:?}");
            }
            (Err(error), None) => check_refusal(error),
            (got, _) => panic!("{case:?} gave {:?}, but the model {expected:?}", got.map(drop)),
        }
        case.tensors.reverse();
    }
});

fn bind(case: &Case, lists: &Lists) -> Result<Sizes<'static>, Error> {
    let mut sizes = Sizes::new("");
    for (slot, &value) in case.passed.iter().enumerate() {
        value.map(|value| sizes.set(NAMES[slot], slot, value)).transpose()?;
    }
    for ((list, shape), who) in case.tensors.iter().zip(TENSORS) {
        sizes.bind(who, &lists.signature(list), shape)?;
    }
    sizes.finish().map(|()| sizes)
}

fn check_refusal(error: Error) {
    assert!(matches!(error.kind(), ErrorKind::Shape | ErrorKind::Rank), "{error}");
    assert!(error.to_string().contains('`'), "it names nobody: {error}");
}

/// Most sizes come from one set of values for the names, so that many cases agree.
fn draw(input: &mut Unstructured<'_>) -> Result<Case> {
    let size = |input: &mut Unstructured<'_>| Ok(number(input)? & i64::MAX);
    let sizes = [Some(size(input)?), Some(size(input)?), Some(size(input)?)];
    let rank = input.int_in_range(0..=3)?;
    let batch = numbers(input, rank)?.iter().map(|size| size & i64::MAX).collect();
    let likely = Names { sizes, batch: Some(batch) };

    let mut passed = [None; 3];
    for (passed, likely) in passed.iter_mut().zip(sizes) {
        *passed = if rarely(input)? { unusual(input, number)?.or(likely) } else { None };
    }
    let mut tensors = Vec::new();
    for _ in 0..input.int_in_range(1..=TENSORS.len())? {
        let (list, mut shape) = (list(input)?, Vec::new());
        for entry in &list {
            match likely.shape(std::slice::from_ref(entry)) {
                Ok(Some(sizes)) if !rarely(input)? => shape.extend(sizes),
                _ => {
                    for _ in 0..*input.choose(&[1, 1, 0, 2])? {
                        shape.push(size(input)?);
                    }
                }
            }
        }
        tensors.push((list, shape));
    }
    Ok(Case { passed, tensors, output: list(input)? })
}

fn list(input: &mut Unstructured<'_>) -> Result<Vec<Entry>> {
    let mut list = Vec::new();
    for _ in 0..input.int_in_range(0..=4)? {
        list.push(if rarely(input)? { Entry::Any } else { formula(input, 3)? });
    }
    if let Some(is_shared) = input.arbitrary()? {
        list.insert(input.int_in_range(0..=list.len())?, Entry::Rest { is_shared });
    }
    Ok(list)
}

fn formula(input: &mut Unstructured<'_>, depth: u8) -> Result<Entry> {
    Ok(match input.int_in_range(0..=if depth == 0 { 3 } else { 7 })? {
        slot @ 0..3 => Entry::Name(slot),
        3 => Entry::Constant(number(input)?),
        choice => {
            let operands = [formula(input, depth - 1)?, formula(input, depth - 1)?];
            Entry::Formula(['+', '-', '*', '/'][choice - 4], Box::new(operands))
        }
    })
}

/// Owns the lists of one case, which in real use are constants.
#[derive(Default)]
struct Lists(RefCell<Vec<Vec<Axis>>>);

impl Lists {
    fn signature(&self, list: &[Entry]) -> Signature {
        Signature::around(FLAT).shape_list(self.axes(list))
    }

    fn axes(&self, entries: &[Entry]) -> &'static [Axis] {
        let axes = Vec::from_iter(entries.iter().map(|entry| self.axis(entry)));
        let pointer = &raw const axes[..];
        self.0.borrow_mut().push(axes);
        // SAFETY: the vector is unchanged until `self` drops, and nothing that refers to it is kept so long.
        unsafe { &*pointer }
    }

    fn axis(&self, entry: &Entry) -> Axis {
        match *entry {
            Entry::Any => Axis::Any,
            Entry::Constant(value) => Axis::Fixed(value),
            Entry::Name(slot) => Axis::Name(NAMES[slot], slot),
            Entry::Rest { is_shared } => Axis::Rest(if is_shared { "batch" } else { "" }),
            Entry::Formula(sign, ref operands) => {
                let operator = match sign {
                    '+' => Operator::Add,
                    '-' => Operator::Subtract,
                    '*' => Operator::Multiply,
                    _ => Operator::Divide,
                };
                let operands = self.axes(&operands[..]);
                Axis::Formula(operator, &operands[0], &operands[1])
            }
        }
    }
}
