//! Which names and tensors a record takes, by the manual's rules and by plain search.

use std::collections::BTreeSet;

use dlpack_runtime::ErrorKind;

/// What is known of one tensor.
#[derive(Clone, Debug, PartialEq)]
pub struct Given {
    pub name: String,
    pub is_float: bool,
    pub len: usize,
}

pub enum Part {
    Member,
    /// The record `Linear`, whose members share a size.
    Linear,
    Record {
        fields: &'static [(&'static str, Part)],
        denies_unknown: bool,
    },
    Optional(&'static Part),
    List(&'static Part),
}

use Part::{Linear, List, Member, Optional, Record};

pub const LINEAR: Part =
    Record { fields: &[("w", Member), ("b", Optional(&Member))], denies_unknown: false };
const BLOCK: Part = Record {
    fields: &[
        ("heads", Optional(&List(&Linear))),
        ("norm.w", Optional(&Member)),
        ("0", Optional(&Member)),
    ],
    denies_unknown: true,
};
pub const MODEL: Part = Record {
    fields: &[
        ("encoder.layers", List(&BLOCK)),
        ("head", Optional(&Linear)),
        ("head.scale", Optional(&Member)),
        ("heads", Linear),
        ("tail", Optional(&List(&Linear))),
    ],
    denies_unknown: false,
};
pub const STRICT: Part =
    Record { fields: &[("layers", List(&Linear)), ("é", Optional(&MODEL))], denies_unknown: true };

/// The tensors that the record takes, in the order of its fields. Or else the kinds of error that may
/// be given, of which a wrong name comes first.
pub fn import<'a>(record: &Part, given: &'a [Given]) -> Result<Vec<&'a Given>, Vec<ErrorKind>> {
    let mut search = Search { given, taken: Vec::new(), denied: Vec::new(), faults: Vec::new() };
    search.visit(record, "");
    let Search { taken, denied, faults, .. } = search;
    if faults.contains(&ErrorKind::Name) || denied.iter().any(|one| !taken.contains(one)) {
        return Err(vec![ErrorKind::Name]);
    }
    if faults.is_empty() { Ok(taken) } else { Err(faults) }
}

struct Search<'a> {
    given: &'a [Given],
    taken: Vec<&'a Given>,
    /// All that lies inside a record with `deny_unknown`.
    denied: Vec<&'a Given>,
    faults: Vec<ErrorKind>,
}

impl<'a> Search<'a> {
    /// `prefix` is the part's name and a dot, or is empty.
    fn visit(&mut self, part: &Part, prefix: &str) {
        let given = self.given;
        let named = |name: &str| given.iter().find(|one| one.name == name);
        let own = prefix.strip_suffix('.').and_then(named);
        let mut inside = given.iter().filter(|one| one.name.starts_with(prefix));
        match part {
            Member => {
                self.require(own.is_some(), ErrorKind::Name);
                self.require(own.is_none_or(|own| own.is_float), ErrorKind::DataType);
                self.taken.extend(own);
            }
            Optional(Member) if own.is_none() => {}
            Optional(Linear | Record { .. } | List(_)) if inside.next().is_none() => {}
            Optional(inner) => self.visit(inner, prefix),
            Linear => {
                self.visit(&LINEAR, prefix);
                let [w, b] = ["w", "b"].map(|name| Some(named(&format!("{prefix}{name}"))?.len));
                let w = w.unwrap_or(1);
                self.require(w > 0 && b.is_none_or(|b| b + 1 == w), ErrorKind::Shape);
                self.require(w < 4, ErrorKind::Check);
            }
            Record { fields, denies_unknown } => {
                self.denied.extend(inside.filter(|_| *denies_unknown));
                for (name, part) in *fields {
                    self.visit(part, &format!("{prefix}{name}."));
                }
            }
            List(record) => {
                let words = inside.flat_map(|one| one.name[prefix.len()..].split('.').next());
                let indices = BTreeSet::from_iter(words.filter(|word| is_index(word)));
                let has_all = (0..indices.len()).all(|k| indices.contains(&*k.to_string()));
                self.require(has_all && !indices.is_empty(), ErrorKind::Name);
                (0..indices.len()).for_each(|k| self.visit(record, &format!("{prefix}{k}.")));
            }
        }
    }

    fn require(&mut self, condition: bool, kind: ErrorKind) {
        self.faults.extend((!condition).then_some(kind));
    }
}

/// Whether it is a number as Python prints one.
fn is_index(word: &str) -> bool {
    let digits = word.chars().all(|letter| letter.is_ascii_digit());
    word == "0" || (digits && !word.is_empty() && !word.starts_with('0'))
}
