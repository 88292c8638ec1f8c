//! The checks of ranks, sizes and lengths.

use super::has_own_shape;
use super::message::{refuse, require};
use crate::signature::{Axis, Signature, rest_of};
use crate::value::{ElementAxes, MAX_RANK};

/// The axes that a type's `shape` field leaves out.
const fn flat_element(data: &Signature) -> &ElementAxes {
    if data.flat { &data.element } else { &ElementAxes::NONE }
}

#[track_caller]
pub const fn size(value: i128) {
    if value < 0 {
        refuse("a size cannot be %; write `_` for an axis of any size", &[], &[value]);
    }
    stride(value);
}

#[track_caller]
pub const fn stride(value: i128) {
    if value as i64 as i128 != value {
        refuse("% does not fit DLPack's signed 64 bits; write a smaller number", &[], &[value]);
    }
}

#[track_caller]
pub const fn has_shape(data: &Signature) {
    require(
        has_own_shape(data),
        "this data needs a shape; add a `#[dlpack(shape)]` field, or on the type \
         `#[dlpack(shape = [height, width])]`, or `shape = [_]` for a vector",
    );
}

#[track_caller]
pub const fn same_rank(name: &str, rank: Option<usize>, other_name: &str, other: Option<usize>) {
    match (rank, other) {
        (Some(rank), Some(other)) if rank != other => refuse(
            "$ has rank %, but $ has rank %; give both one entry for each axis",
            &[name, other_name],
            &[rank as i128, other as i128],
        ),
        _ => {}
    }
}

/// A `shape` field with no list beside it.
#[track_caller]
pub const fn shape_field(data: &Signature, name: &str, rank: Option<usize>) {
    if let Some(rank) = rank {
        whole_rank(data, name, rank + flat_element(data).rank(), true);
    }
}

#[track_caller]
const fn whole_rank(data: &Signature, name: &str, rank: usize, is_fixed: bool) {
    require(
        flat_element(data).scalars() != 0,
        "an element cannot be empty; give the array a length",
    );
    if rank > MAX_RANK {
        let numbers = [rank as i128, MAX_RANK as i128];
        refuse("$ has rank %, above the limit of %; merge some axes", &[name], &numbers);
    }
    if !data.flat {
        fits_rank(name, rank, is_fixed, "the data", data.rank);
    }
}

/// A shape list, whose `..batch` has `rest` axes if that is fixed. `counts` are the other things that
/// have a rank, which leaves out an element's axes. The data `is_dense` if the shape must cover it,
/// and `is_concrete` if it is not generic.
#[track_caller]
pub const fn shape_list(
    data: &Signature,
    list: &[Axis],
    rest: Option<usize>,
    mut counts: &[(&str, Option<usize>)],
    is_dense: bool,
    is_concrete: bool,
) {
    let (listed, unlisted) = match list {
        [listed @ .., Axis::Element] => (listed, data.element.rank()),
        _ => (list, 0),
    };
    let (rank, is_fixed) = match (rest_of(listed), rest) {
        (None, _) => (listed.len() + unlisted, true),
        (Some(_), Some(rest)) => (listed.len() - 1 + rest + unlisted, true),
        (Some(_), None) => (listed.len() - 1 + unlisted, false),
    };
    whole_rank(data, "the shape list", rank, is_fixed);
    let outer =
        if listed.len() == list.len() { without_element(data, list, is_concrete) } else { listed };
    let inner = flat_element(data).rank();
    while let [(name, other), others @ ..] = counts {
        counts = others;
        if other.is_some() {
            let own = if inner == 0 {
                "the shape list"
            } else {
                "less the element's axis, the shape list"
            };
            fits_rank(own, rank.saturating_sub(inner), is_fixed, name, *other);
            // `same_rank` has compared the others with this one.
            break;
        }
    }
    if let (Some(len), true) = (data.inline_len, is_dense) {
        fills(outer, len as i128);
    }
}

/// As [`same_rank`], for a rank that is only the least unless it `is_fixed`.
#[track_caller]
const fn fits_rank(
    name: &str,
    rank: usize,
    is_fixed: bool,
    other_name: &str,
    other: Option<usize>,
) {
    match other {
        _ if is_fixed => same_rank(name, Some(rank), other_name, other),
        Some(other) if other < rank => refuse(
            "$ has rank % or more, but $ has rank %; remove entries from the list",
            &[name, other_name],
            &[rank as i128, other as i128],
        ),
        _ => {}
    }
}

/// Checks that the list ends with the element's axes, and gives the entries before them.
#[track_caller]
const fn without_element<'l>(
    data: &Signature,
    mut list: &'l [Axis],
    is_concrete: bool,
) -> &'l [Axis] {
    let mut sizes = flat_element(data).sizes();
    while let [inner @ .., size] = sizes {
        let size = *size as i128;
        list = match list {
            [.., Axis::Fixed(given)] if *given as i128 != size => refuse(
                "the element adds an axis of %, where the shape list has %; write % there",
                &[],
                &[size, *given as i128, size],
            ),
            // Where the element is known, a name in its place means that its axis was forgotten.
            [outer @ .., Axis::Fixed(_)] => outer,
            [outer @ .., Axis::Any] if !outer.is_empty() => outer,
            [.., Axis::Rest(name)] if name.is_empty() => return list,
            [.., Axis::Rest(name)] => refuse(
                "the element adds an axis of %, which `..$` cannot hold; end the list with `..element`",
                &[name],
                &[size],
            ),
            [outer @ .., _] if !is_concrete => outer,
            _ => refuse(
                "the element adds an axis of %, and a shape list spells out every axis; \
                 end it with %, as in `[height, width, %]`",
                &[],
                &[size, size, size],
            ),
        };
        sizes = inner;
    }
    list
}

/// Checks a shape against the length of an array.
#[track_caller]
const fn fills(mut list: &[Axis], len: i128) {
    let (mut product, mut is_constant) = (1_i128, true);
    while let [axis, others @ ..] = list {
        match axis {
            Axis::Fixed(size) if *size >= 0 => product = product.saturating_mul(*size as i128),
            _ => is_constant = false,
        }
        list = others;
    }
    if is_constant && product != len {
        let template = "the shape has % elements, but the array holds %; make them equal";
        refuse(template, &[], &[product, len]);
    }
    if len != 0 && (product == 0 || len % product != 0) {
        let template =
            "the shape has a multiple of % elements, but the array holds %; change either";
        refuse(template, &[], &[product, len]);
    }
}

/// An export with no `shape` field takes the size of a `_` from the length.
#[track_caller]
pub const fn infers_one_axis(data: &Signature, list: &[Axis]) {
    let inner = if matches!(list, [.., Axis::Element]) { 0 } else { flat_element(data).rank() };
    let mut outer = list.split_at(list.len().saturating_sub(inner)).0;
    let mut open = 0;
    while let [axis, others @ ..] = outer {
        open += matches!(axis, Axis::Any) as usize;
        outer = others;
    }
    require(
        open < 2 || !data.flat,
        "an export can infer only one `_` from the length; \
         name fields in place of the others, or add a `#[dlpack(shape)]` field",
    );
}

/// An export with no `shape` field has `..` in its list.
#[track_caller]
pub const fn knows_rest(data: &Signature) {
    require(
        !data.flat,
        "an export cannot know the sizes that `..` stands for; \
         keep them in a field such as `batch: Vec<usize>`, and write `..batch`",
    );
}
