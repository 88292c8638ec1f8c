//! What a record has at a name. A caller's mappings, lists and objects may nest at any of its dots.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use crate::record::Part;

/// What stands at a name.
pub(super) enum AtName {
    Member,
    /// The indices of a `Vec` follow.
    List,
    /// These words may follow.
    Words(Vec<&'static str>),
}

impl Part {
    /// What stands at a name below this part. The empty name is the part itself.
    pub(super) fn find(&self, name: &str) -> Option<AtName> {
        // What is left of `whole` after the words `start`.
        fn after<'a>(start: &str, whole: &'a str) -> Option<&'a str> {
            match whole.strip_prefix(start)? {
                rest if rest.is_empty() || start.is_empty() => Some(rest),
                rest => rest.strip_prefix('.').filter(|rest| !rest.is_empty()),
            }
        }
        let first_word = |name: &'static str| name.split('.').next();
        match *self {
            Self::Tensor(..) => name.is_empty().then_some(AtName::Member),
            Self::Optional(inner) => inner.find(name),
            Self::List(_) if name.is_empty() => Some(AtName::List),
            Self::List(record) => {
                let index = name.split('.').next().filter(|word| Self::index(word).is_some())?;
                record.find(after(index, name)?)
            }
            Self::Record(fields, by_name, _) => {
                let mut words = Vec::new();
                for (own, part) in related(fields, by_name, name) {
                    match after(own, name).and_then(|rest| part.find(rest)) {
                        Some(AtName::Words(inner)) => words.extend(inner),
                        Some(place) => return Some(place),
                        None => words.extend(after(name, own).and_then(first_word)),
                    }
                }
                let mut seen = BTreeSet::new();
                words.retain(|word| seen.insert(*word));
                (!words.is_empty()).then_some(AtName::Words(words))
            }
        }
    }
}

/// The fields whose names end at a dot of `name`, or start with it. An import asks about each key,
/// so a walk over all the fields would take quadratic time. For the empty name they keep their order.
fn related(
    fields: &'static [Field],
    by_name: &'static [usize],
    name: &str,
) -> impl Iterator<Item = &'static Field> {
    let from = move |start: &str| {
        let is_before = |&k: &usize| fields.get(k).is_some_and(|&(own, _)| own < start);
        by_name[by_name.partition_point(is_before)..].iter().flat_map(move |&k| fields.get(k))
    };
    let starts = name.match_indices('.').map(|(at, _)| &name[..at]);
    let outer = starts.filter_map(move |start| from(start).next().filter(|(own, _)| *own == start));
    let inner = from(name).take_while(move |(own, _)| !name.is_empty() && own.starts_with(name));
    outer.chain(inner).chain(if name.is_empty() { fields } else { &[] })
}

type Field = (&'static str, &'static Part);
