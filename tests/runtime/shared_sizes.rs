//! The matcher of shared shape lists, against a model that tries every value of every name.

use dlpack_runtime::__private::{Access, Axis, Operator, Signature, Sizes};

const NAMES: [&str; 3] = ["a", "b", "c"];
const TENSORS: [&str; 3] = ["x", "y", "z"];
/// No size is larger, and so no name that one binds.
const LARGEST: i64 = 6;
const FLAT: &Signature = &Signature::flat::<u8>(Access::ReadOnly);

fn name(slot: usize) -> Axis {
    Axis::Name(NAMES[slot], slot)
}

/// Lists are constants in real use. These stay reachable, so that no checker calls them leaks.
fn keep(axes: Vec<Axis>) -> &'static [Axis] {
    static KEPT: std::sync::Mutex<Vec<&[Axis]>> = std::sync::Mutex::new(Vec::new());
    let axes = &*axes.leak();
    KEPT.lock().unwrap().push(axes);
    axes
}

fn formula(left: Axis, operator: Operator, right: Axis) -> Axis {
    let operands = keep(vec![left, right]);
    Axis::Formula(operator, &operands[0], &operands[1])
}

fn signature(list: &[Axis]) -> Signature {
    Signature::around(FLAT).shape_list(keep(list.into()))
}

fn bind(tensors: &[(Vec<Axis>, Vec<i64>)]) -> Result<Sizes<'static>, dlpack_runtime::Error> {
    let mut sizes = Sizes::new("");
    for ((list, shape), who) in tensors.iter().zip(TENSORS) {
        sizes.bind(who, &signature(list), shape)?;
    }
    sizes.finish().map(|()| sizes)
}

/// Computes in floats, so that it shares no rounding with the real thing.
fn compute(axis: &Axis, values: [i64; 3]) -> Option<f64> {
    Some(match *axis {
        Axis::Fixed(value) => value as f64,
        Axis::Name(_, slot) => values[slot] as f64,
        Axis::Formula(operator, left, right) => {
            let (left, right) = (compute(left, values)?, compute(right, values)?);
            match operator {
                Operator::Add => left + right,
                Operator::Subtract => left - right,
                Operator::Multiply => left * right,
                Operator::Divide => (right != 0.0).then(|| (left / right).floor())?,
            }
        }
        _ => unreachable!("it has no value"),
    })
}

fn fits(list: &[Axis], shape: &[i64], values: [i64; 3], batch: &[i64]) -> bool {
    match (list, shape) {
        ([], _) => shape.is_empty(),
        ([Axis::Rest(""), list @ ..], _) => {
            (0..=shape.len()).any(|k| fits(list, &shape[k..], values, batch))
        }
        ([Axis::Rest(_), list @ ..], _) => {
            shape.strip_prefix(batch).is_some_and(|rest| fits(list, rest, values, batch))
        }
        (_, []) => false,
        ([Axis::Any, list @ ..], [_, shape @ ..]) => fits(list, shape, values, batch),
        ([axis, list @ ..], [size, shape @ ..]) => {
            compute(axis, values) == Some(*size as f64) && fits(list, shape, values, batch)
        }
    }
}

/// The values of the names and of `..batch` under which every tensor fits, if there are any.
fn model(tensors: &[(Vec<Axis>, Vec<i64>)]) -> Option<([i64; 3], Vec<i64>)> {
    let runs = tensors.iter().flat_map(|(_, shape)| {
        (0..=shape.len()).flat_map(move |end| (0..=end).map(move |start| &shape[start..end]))
    });
    let mut batches: Vec<&[i64]> = runs.collect();
    batches.sort_unstable();
    batches.dedup();
    let base = LARGEST + 1;
    let mut all = (0..base.pow(3)).map(|n| [n % base, n / base % base, n / base / base]);
    all.find_map(|values| {
        let suits =
            |batch: &&&[i64]| tensors.iter().all(|(list, shape)| fits(list, shape, values, batch));
        batches.iter().find(suits).map(|batch| (values, batch.to_vec()))
    })
}

fn random_entry(random: &mut fastrand::Rng) -> Axis {
    let operators = [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide];
    let leaf = |random: &mut fastrand::Rng| match random.u8(..3) {
        0 => Axis::Fixed(random.i64(1..3)),
        _ => name(random.usize(..3)),
    };
    let pair = |left, random: &mut fastrand::Rng| {
        formula(left, operators[random.usize(..4)], leaf(random))
    };
    match random.u8(..8) {
        0 => Axis::Any,
        1 | 2 => pair(name(random.usize(..3)), random),
        3 => pair(pair(name(random.usize(..3)), random), random),
        _ => leaf(random),
    }
}

/// Tensors that mostly fit, and in whose lists each name is bound, as the macros demand.
fn random_case(random: &mut fastrand::Rng) -> Vec<(Vec<Axis>, Vec<i64>)> {
    let mut lists: Vec<Vec<Axis>> =
        (0..3).map(|_| (0..random.usize(..3)).map(|_| random_entry(random)).collect()).collect();
    for slot in 0..3 {
        let binding = match random.u8(..4) {
            0 => formula(name(slot), Operator::Add, Axis::Fixed(1)),
            1 => formula(Axis::Fixed(2), Operator::Multiply, name(slot)),
            _ => name(slot),
        };
        let list = &mut lists[random.usize(..3)];
        list.insert(random.usize(..=list.len()), binding);
    }
    let values = [(); 3].map(|()| random.i64(0..4));
    let batch: Vec<i64> = (0..random.usize(..3)).map(|_| random.i64(0..3)).collect();
    let with_shape = |mut list: Vec<Axis>| {
        if let Some(rest) = ["batch", "batch", ""].get(random.usize(..6)) {
            list.insert(random.usize(..=list.len()), Axis::Rest(rest));
        }
        let size = |axis: &Axis| match axis {
            Axis::Rest(_) => batch.clone(),
            Axis::Any => vec![2],
            _ => vec![(compute(axis, values).unwrap_or(0.0) as i64).clamp(0, LARGEST)],
        };
        let mut shape: Vec<i64> = list.iter().flat_map(size).collect();
        match (random.u8(..12), random.usize(..=shape.len())) {
            (0, at) => shape.insert(at, random.i64(0..3)),
            (1, at) if at < shape.len() => _ = shape.remove(at),
            (2, at) if at < shape.len() => shape[at] = random.i64(0..=LARGEST),
            _ => {}
        }
        (list, shape)
    };
    lists.into_iter().map(with_shape).collect()
}

#[test]
fn it_accepts_exactly_what_the_model_does_with_the_same_values() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(14), 0);
    for _ in 0..1500 {
        let tensors = random_case(&mut random);
        match (bind(&tensors), model(&tensors)) {
            (Ok(sizes), Some((values, batch))) => {
                assert_eq!([0, 1, 2].map(|slot| sizes.get(slot)), values.map(Some), "{tensors:?}");
                assert!(sizes.rest("batch").is_none_or(|bound| bound == batch), "{tensors:?}");
                accepted += 1;
            }
            (Err(_), None) => {}
            (outcome, expected) => {
                panic!("{tensors:?}: {:?}, but the model has {expected:?}", outcome.err())
            }
        }
    }
    assert!((300..1200).contains(&accepted), "{accepted} cases fit, which is too one-sided");
}

#[test]
fn a_refusal_names_the_tensor_the_size_and_who_bound_it() {
    let refusal = |x: (&[Axis], &[i64]), y: (&[Axis], &[i64])| {
        let tensors = [x, y].map(|(list, shape)| (list.to_vec(), shape.to_vec()));
        bind(&tensors).err().expect("it is refused").to_string()
    };
    let (a, b, batch) = (name(0), name(1), Axis::Rest("batch"));
    let half = formula(formula(a, Operator::Add, Axis::Fixed(1)), Operator::Divide, Axis::Fixed(2));
    let [product, difference, quotient] =
        [Operator::Multiply, Operator::Subtract, Operator::Divide]
            .map(|operator| formula(a, operator, b));
    let twice = formula(Axis::Fixed(2), Operator::Multiply, a);

    assert_eq!(refusal((&[a], &[8]), (&[a], &[7])), "`y` has a = 7, but `x` has a = 8");
    assert_eq!(
        refusal((&[batch], &[2, 3]), (&[batch], &[6])),
        "`y` has batch = [6], but `x` has batch = [2, 3]"
    );
    assert_eq!(
        refusal((&[half], &[2]), (&[a], &[5])),
        "`x` has (a + 1) / 2 = 2, but it is 3 where `y` has a = 5"
    );
    assert_eq!(refusal((&[], &[]), (&[twice], &[7])), "`y` has 2 * a = 7, but no size gives that");
    for (formula, sizes, words) in [
        (product, [1 << 40, 1 << 40], "a * b, which overflows"),
        (difference, [1, 3], "a - b, which is -2 where `x` has a = 1 and `x` has b = 3"),
        (quotient, [1, 0], "a / b, which divides by zero"),
    ] {
        let message = refusal((&[a, b], &sizes), (&[formula], &[0]));
        assert!(message.starts_with(&format!("`y` has a size of {words}")), "{message}");
    }
}
