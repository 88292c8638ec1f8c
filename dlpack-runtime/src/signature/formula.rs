//! Arithmetic in a shape list, such as `rows + 1`. It is kept as data, so that a host that only traces
//! shapes can compute it too.

use super::Axis;

/// An operation on two sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`, which rounds down.
    Divide,
}

impl Operator {
    /// The result, or why there is none.
    fn apply(self, left: i64, right: i64) -> Result<i64, &'static str> {
        let result = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide if right == 0 => return Err("divides by zero"),
            Self::Divide => left.checked_div(right).map(|quotient| {
                quotient - i64::from(left % right != 0 && (left < 0) != (right < 0))
            }),
        };
        result.ok_or("overflows")
    }
}

impl Axis {
    /// The value, which may be negative, or `None` if `name` lacks one that it needs. The error says
    /// what went wrong, as in "overflows".
    pub(super) fn evaluate(
        &self,
        name: &impl Fn(usize) -> Option<i64>,
    ) -> Result<Option<i64>, &'static str> {
        Ok(match *self {
            Self::Fixed(value) => Some(value),
            Self::Name(_, slot) => name(slot),
            Self::Formula(operator, left, right) => {
                match (left.evaluate(name)?, right.evaluate(name)?) {
                    (Some(left), Some(right)) => Some(operator.apply(left, right)?),
                    _ => None,
                }
            }
            Self::Any | Self::Rest(_) | Self::Element => None,
        })
    }

    /// If this is `name + constant` or `constant * name`, the name's slot, and the value with which
    /// the formula gives `size`, if there is one.
    pub(super) fn solve(&self, size: i64) -> Option<(usize, Option<i64>)> {
        let (Self::Formula(operator, &Self::Name(_, slot), &Self::Fixed(constant))
        | Self::Formula(operator, &Self::Fixed(constant), &Self::Name(_, slot))) = *self
        else {
            return None;
        };
        let value = match operator {
            Operator::Add => size.checked_sub(constant),
            Operator::Multiply if constant != 0 => (size % constant == 0).then(|| size / constant),
            _ => return None,
        };
        Some((slot, value.filter(|&value| value >= 0)))
    }

    /// Calls `visit` with the text and the slot of each name.
    pub(super) fn for_each_name(&self, visit: &mut impl FnMut(&'static str, usize)) {
        match *self {
            Self::Name(name, slot) => visit(name, slot),
            Self::Formula(_, left, right) => {
                left.for_each_name(visit);
                right.for_each_name(visit);
            }
            Self::Any | Self::Fixed(_) | Self::Rest(_) | Self::Element => {}
        }
    }
}
