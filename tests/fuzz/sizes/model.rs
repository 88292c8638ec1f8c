//! The manual's rules for shared lists, as equations in integers too wide to overflow.

#[derive(Debug)]
pub enum Entry {
    Any,
    Constant(i64),
    Name(usize),
    Rest { is_shared: bool },
    Formula(char, Box<[Entry; 2]>),
}

#[derive(Debug)]
pub struct Case {
    /// The names that the caller passes as numbers.
    pub passed: [Option<i64>; 3],
    /// Each list, with a tensor's shape.
    pub tensors: Vec<(Vec<Entry>, Vec<i64>)>,
    pub output: Vec<Entry>,
}

#[derive(Debug)]
pub struct Names {
    pub sizes: [Option<i64>; 3],
    pub batch: Option<Vec<i64>>,
}

impl Case {
    /// The values of the names, or `None` if the tensors must be refused.
    pub fn solve(&self) -> Option<Names> {
        let (mut equations, mut batches) = (Vec::new(), Vec::new());
        for (list, shape) in &self.tensors {
            let mut axes = &shape[..];
            for (k, entry) in list.iter().enumerate() {
                if let &Entry::Rest { is_shared } = entry {
                    let own = axes.split_off(..axes.len().checked_sub(list.len() - k - 1)?)?;
                    batches.extend(is_shared.then_some(own));
                } else {
                    equations.push((entry, *axes.split_off_first()?));
                }
            }
            axes.is_empty().then_some(())?;
        }

        // Any equation that can give a name may propose its value, since all are then checked.
        let mut sizes = self.passed;
        for &(entry, size) in &equations {
            if let Some((slot, factor, term)) = entry.linear() {
                let value = i64::try_from((i128::from(size) - term) / factor).ok()?;
                sizes[slot].get_or_insert(value);
            }
        }
        let names = Names { sizes, batch: batches.first().map(|batch| batch.to_vec()) };
        let holds = |&(entry, size): &(&Entry, i64)| {
            names.value(entry).is_ok_and(|value| value.is_none_or(|value| value == size))
        };
        let is_solution = sizes.iter().flatten().all(|&size| size >= 0)
            && batches.iter().all(|batch| *batch == batches[0])
            && equations.iter().all(holds);
        is_solution.then_some(names)
    }
}

impl Entry {
    /// The slot, the factor and the term, if it is a name alone or in one sum or product with a constant.
    fn linear(&self) -> Option<(usize, i128, i128)> {
        use Entry::{Constant, Formula, Name};
        match self {
            &Name(slot) => Some((slot, 1, 0)),
            Formula(sign, operands) => match (sign, &**operands) {
                ('+', &[Name(slot), Constant(term)] | &[Constant(term), Name(slot)]) => {
                    Some((slot, 1, term.into()))
                }
                ('*', &[Name(slot), Constant(factor)] | &[Constant(factor), Name(slot)]) => {
                    (factor != 0).then_some((slot, factor.into(), 0))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

impl Names {
    /// `None` if some size is not known, and an error if one before that is no size.
    pub fn shape(&self, list: &[Entry]) -> Result<Option<Vec<i64>>, ()> {
        let mut shape = Vec::new();
        for entry in list {
            match (entry, &self.batch, self.value(entry)?) {
                (Entry::Rest { is_shared: true }, Some(batch), _) => shape.extend(batch),
                (_, _, Some(size @ 0..)) => shape.push(size),
                (_, _, Some(_)) => return Err(()),
                (_, _, None) => return Ok(None),
            }
        }
        Ok(Some(shape))
    }

    /// An error if any step divides by zero, or leaves 64 bits.
    fn value(&self, entry: &Entry) -> Result<Option<i64>, ()> {
        let (sign, [left, right]) = match entry {
            Entry::Any | Entry::Rest { .. } => return Ok(None),
            &Entry::Constant(value) => return Ok(Some(value)),
            &Entry::Name(slot) => return Ok(self.sizes[slot]),
            Entry::Formula(sign, operands) => (sign, &**operands),
        };
        let Some((left, right)) = self.value(left)?.zip(self.value(right)?) else {
            return Ok(None);
        };
        let (left, right) = (i128::from(left), i128::from(right));
        let value = match sign {
            '+' => left + right,
            '-' => left - right,
            '*' => left * right,
            _ => (left * right.signum()).checked_div_euclid(right.abs()).ok_or(())?,
        };
        i64::try_from(value).map(Some).map_err(drop)
    }
}
