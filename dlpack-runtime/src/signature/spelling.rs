//! How a signature is spelt in a constant, as in `uint8[height, width, 3]`.

use super::{Axis, Operator, Signature, Text};
use crate::value::DataType;

impl Text {
    /// Appends the dtype and the axes of a type, or those of each variant with `|` between them. A dtype
    /// that is known only at run time is `any`.
    pub const fn signature(self, signature: &Signature) -> Self {
        self.shaped(signature, None)
    }

    /// Appends a type that has the axes of `outer`, if a type around it has stated those.
    const fn shaped(mut self, own: &Signature, outer: Option<&Signature>) -> Self {
        let fixes_rank =
            matches!((own.rank, own.data), (Some(_), Some(Signature { rank: None, .. })));
        let outer = match outer {
            None if own.lays_out || own.shape.is_some() || fixes_rank => Some(own),
            _ => outer,
        };
        let mut others = own.variants;
        while let [(_, variant), later @ ..] = others {
            self = self.shaped(variant, outer).word(if later.is_empty() { "" } else { " | " });
            others = later;
        }
        match (own.data, outer) {
            _ if !own.variants.is_empty() => self,
            (Some(data), _) if !own.as_bytes => self.shaped(data, outer),
            (_, Some(outer)) => self.dtype(own.dtype).axes(outer),
            (_, None) => self.dtype(own.dtype).axes(own),
        }
    }

    /// Appends the name of a dtype, or `any`.
    pub const fn dtype(mut self, dtype: Option<DataType>) -> Self {
        let Some(dtype) = dtype else { return self.word("any") };
        self = match dtype.family() {
            Some((name, true)) => self.word(name).number(dtype.bits() as i128),
            Some((name, false)) => self.word(name),
            None => self
                .word("code")
                .number(dtype.code().0 as i128)
                .word("_")
                .number(dtype.bits() as i128),
        };
        if dtype.lanes() == 1 { self } else { self.word("x").number(dtype.lanes() as i128) }
    }

    /// Appends an entry for every axis of a type, the element's included, in brackets.
    pub const fn axes(mut self, signature: &Signature) -> Self {
        let mut element = signature.element.sizes();
        let (mut list, mut open): (&[Axis], usize) = match (signature.shape, signature.rank) {
            (Some(list), _) => (list, 0),
            (None, Some(rank)) => (&[], rank.saturating_sub(element.len())),
            (None, None) => (&[Axis::Rest("")], 0),
        };
        if signature.shape.is_some() && !signature.omits_element {
            element = &[];
        }
        let mut before = "";
        self = self.word("[");
        loop {
            let axis = match (list, open, element) {
                ([axis, later @ ..], ..) => {
                    list = later;
                    *axis
                }
                ([], 1.., _) => {
                    open -= 1;
                    Axis::Any
                }
                ([], 0, [size, later @ ..]) => {
                    element = later;
                    Axis::Fixed(*size as i64)
                }
                ([], 0, []) => return self.word("]"),
            };
            (self, before) = (self.word(before).axis(&axis), ", ");
        }
    }

    /// Appends one entry of a list.
    pub const fn axis(self, axis: &Axis) -> Self {
        match *axis {
            Axis::Any => self.word("_"),
            Axis::Fixed(value) => self.number(value as i128),
            Axis::Name(text, _) => self.word(text),
            Axis::Rest(name) => self.word("..").word(name),
            Axis::Element => self.word("..element"),
            Axis::Formula(operator, left, right) => {
                let (sign, tightness) = operator.spelling();
                self.operand(left, tightness).word(sign).operand(right, tightness + 1)
            }
        }
    }

    /// Appends one side of a formula, in parentheses if it binds less tightly than `least`.
    const fn operand(self, axis: &Axis, least: u8) -> Self {
        match axis {
            Axis::Formula(inner, ..) if inner.spelling().1 < least => {
                self.word("(").axis(axis).word(")")
            }
            _ => self.axis(axis),
        }
    }
}

impl Operator {
    /// Its sign, and how tightly it binds.
    const fn spelling(self) -> (&'static str, u8) {
        match self {
            Self::Add => (" + ", 0),
            Self::Subtract => (" - ", 0),
            Self::Multiply => (" * ", 1),
            Self::Divide => (" / ", 1),
        }
    }
}
