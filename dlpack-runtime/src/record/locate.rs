//! Which name fills which member. Only names are read here, and no tensor.
//!
//! The methods are inline, so that only a program with records compiles them.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use super::Part;
use crate::convert::import::Fill;
use crate::error::{Error, error};
use crate::signature::Signature;

/// How many names a message lists.
const SHOWN: usize = 3;

/// A [`Part`], as it was found.
pub(super) enum Node {
    /// An `Option` with no name.
    Absent,
    /// A member: the index of its whole name, and its own name in its record.
    Tensor(usize, &'static str),
    /// A record or a `Vec`: what stands before the names in it, and its parts.
    Group(String, Vec<Node>),
}

/// Where each member of a record is among some names.
pub(crate) struct Located {
    pub(super) root: Node,
    /// What is asked of the tensor of each name, unless the record lacks the name.
    pub(crate) needs: Vec<Option<(&'static Signature, Fill)>>,
}

impl Located {
    /// `names` are sorted and distinct.
    #[inline]
    pub(crate) fn new(record: &Part, names: &[String]) -> Result<Self, Error> {
        let (needs, denied) = (vec![None; names.len()], vec![false; names.len()]);
        let mut search =
            Search { names, scope: 0..names.len(), needs, denied, missing: Vec::new() };
        let root = search.group(record, String::new())?;
        search.verdict()?;
        Ok(Self { root, needs: search.needs })
    }
}

impl Part {
    /// The index that one segment of a name stands for. One that is too large saturates.
    #[inline]
    pub(crate) fn index(segment: &str) -> Option<usize> {
        let is_plain = matches!(segment.as_bytes(), [b'0'] | [b'1'..=b'9', ..])
            && segment.bytes().all(|byte| byte.is_ascii_digit());
        is_plain.then(|| segment.parse().unwrap_or(usize::MAX))
    }
}

struct Search<'n> {
    names: &'n [String],
    /// The names of the group that is being searched, which keeps each search short.
    scope: Range<usize>,
    needs: Vec<Option<(&'static Signature, Fill)>>,
    /// Whether each name is one that a record with `deny_unknown` lacks.
    denied: Vec<bool>,
    missing: Vec<String>,
}

impl Search<'_> {
    /// The names in scope that start with `prefix`.
    #[inline]
    fn under(&self, prefix: &str) -> Range<usize> {
        let names = &self.names[self.scope.clone()];
        let before = names.partition_point(|name| **name < *prefix);
        // Most groups are short, so the end is sought near the start first.
        let (rest, mut reach) = (&names[before..], 4);
        while rest.get(reach).is_some_and(|name| name.starts_with(prefix)) {
            reach *= 2;
        }
        let len = rest[..reach.min(rest.len())].partition_point(|name| name.starts_with(prefix));
        self.scope.start + before..self.scope.start + before + len
    }

    #[inline]
    fn field(&mut self, prefix: &str, own: &'static str, part: &Part) -> Result<Node, Error> {
        let (part, is_optional) = match *part {
            Part::Optional(inner) => (inner, true),
            _ => (part, false),
        };
        let Part::Tensor(signature, fill) = *part else {
            let prefix = format!("{prefix}{own}.");
            let is_absent = is_optional && self.under(&prefix).is_empty();
            return if is_absent { Ok(Node::Absent) } else { self.group(part, prefix) };
        };
        let name = format!("{prefix}{own}");
        let found = self.names[self.scope.clone()].binary_search(&name);
        let Ok(index) = found.map(|index| self.scope.start + index) else {
            self.missing.extend((!is_optional).then_some(name));
            return Ok(Node::Absent);
        };
        match self.needs[index].replace((signature, fill)) {
            None => Ok(Node::Tensor(index, own)),
            Some(_) => Err(named_twice(&name)),
        }
    }

    #[inline]
    fn group(&mut self, part: &Part, prefix: String) -> Result<Node, Error> {
        let (mut nodes, scope) = (Vec::new(), self.under(&prefix));
        let outer = core::mem::replace(&mut self.scope, scope);
        match *part {
            Part::Record(fields, _, denies_unknown) => {
                for (own, part) in fields {
                    nodes.push(self.field(&prefix, own, part)?);
                }
                if denies_unknown {
                    self.scope.clone().for_each(|index| self.denied[index] = true);
                }
            }
            Part::List(record) => {
                let (len, missed) = (self.len_of(&prefix)?, self.missing.len());
                // An empty list is searched too, so that a refusal can name whole members.
                for index in 0..len.max(1) {
                    nodes.push(self.group(record, format!("{prefix}{index}."))?);
                }
                if len == 0 && self.missing.len() == missed {
                    self.missing.push(format!("{prefix}0"));
                }
            }
            Part::Tensor(..) | Part::Optional(_) => {}
        }
        self.scope = outer;
        Ok(Node::Group(prefix, nodes))
    }

    /// Counts the indices that follow `prefix`. So the names bound the work, whatever the indices are.
    #[inline]
    fn len_of(&self, prefix: &str) -> Result<usize, Error> {
        let indexed = self.names[self.scope.clone()].iter().filter_map(|name| {
            let segment = name[prefix.len()..].split('.').next()?;
            Some((Part::index(segment)?, name))
        });
        let mut is_there = vec![false; self.scope.len()];
        for (index, _) in indexed.clone().filter(|&(index, _)| index < self.scope.len()) {
            is_there[index] = true;
        }
        let len = is_there.iter().take_while(|&&is_there| is_there).count();
        match indexed.filter(|&(index, _)| index > len).min() {
            None => Ok(len),
            Some((_, name)) => Err(error!(
                Name,
                "expected `{prefix}{len}` before `{name}`: number the records from 0, with no gap"
            )),
        }
    }

    #[inline]
    fn verdict(&self) -> Result<(), Error> {
        let unknown = |only_denied: bool| {
            let is_meant = |&k: &usize| self.needs[k].is_none() && (self.denied[k] || !only_denied);
            Vec::from_iter((0..self.names.len()).filter(is_meant).map(|k| &*self.names[k]))
        };
        let (missing, mut others) = (&self.missing, unknown(true));
        if missing.is_empty() {
            let Some(others) = listed(&others) else { return Ok(()) };
            return Err(error!(Name, "got {others} unknown: pass only the record's own names"));
        }
        // A name that is missing has often come under another.
        if others.is_empty() {
            others = unknown(false);
        }
        let missing = listed(missing).unwrap_or_default();
        Err(match listed(&others) {
            None => error!(Name, "expected {missing} missing"),
            Some(others) => error!(Name, "expected {missing} missing, and got {others} unknown"),
        })
    }
}

/// Says "`a`, which is", or "`a`, `b`, `c` and 2 more, which are".
fn listed(names: &[impl AsRef<str>]) -> Option<String> {
    let shown = Vec::from_iter(names.iter().take(SHOWN).map(AsRef::as_ref)).join("`, `");
    match names.len() {
        0 => None,
        1 => Some(format!("`{shown}`, which is")),
        2..=SHOWN => Some(format!("`{shown}`, which are")),
        len => Some(format!("`{shown}` and {} more, which are", len - SHOWN)),
    }
}

/// A `rename` with dots has met a name in a nested record, which no single derive can see.
#[cold]
pub(super) fn named_twice(name: &str) -> Error {
    error!(Name, "the record has two members that are named `{name}`")
}
