//! A record from a mapping or from an object's attributes.

use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

use super::names::AtName;
use crate::error::{Error, error};
use crate::python::errors::{blame, tolerate};
use crate::python::import::import_tensor;
use crate::python::lifecycle;
use crate::record::{ImportRecord, Located, Members, Part};

/// Imports a function's argument.
pub fn extract_record<R: ImportRecord>(object: &Bound<'_, PyAny>) -> PyResult<R> {
    let mut record = None;
    import(object, R::NAME, R::PART, &mut |members, located| {
        members.import(located).map(|value| record = Some(value))
    })?;
    Ok(record.expect("the import succeeded"))
}

fn import(
    object: &Bound<'_, PyAny>,
    name: &'static str,
    record: &'static Part,
    take: &mut dyn FnMut(&Members, &Located) -> Result<(), Error>,
) -> PyResult<()> {
    let mut found = Gathered { name, record, objects: BTreeMap::new(), empty: Vec::new() };
    found.holder(object, &record.find("").unwrap_or(AtName::List), "")?;
    found.empty.iter().try_for_each(|name| found.check_indices(name))?;
    let (names, objects): (Vec<_>, Vec<_>) = found.objects.into_iter().unzip();
    let located = Located::new(record, &names).map_err(|error| error.during("import", name))?;

    let mut receipts = Vec::from_iter(objects.iter().map(|_| None));
    let import_one = |k: usize, member: &str| {
        let (Some(object), Some((signature, _))) = (&objects[k], located.needs[k]) else {
            return Ok(None);
        };
        import_tensor(object, signature, &mut receipts[k]).map(Some).map_err(|error| {
            blame(object.py(), &format!("cannot import {name}: `{member}`"), error)
        })
    };
    let outcome =
        Members::new(names, Some(lifecycle::without_gil), import_one).and_then(|members| {
            Ok(take(&members, &located).map_err(|error| error.during("import", name))?)
        });
    // Every tensor of a refused record has been dropped, so a bare capsule can be used again.
    for (receipt, object) in receipts.into_iter().zip(&objects).filter(|_| outcome.is_err()) {
        if let (Some(receipt), Some(object)) = (receipt, object) {
            receipt.give_back(object);
        }
    }
    outcome
}

/// What an argument holds, by whole name. The record's [`Part`] bounds the depth of the search.
struct Gathered<'py> {
    name: &'static str,
    record: &'static Part,
    /// A key that the record lacks has no object, because a mapping may load each from a file.
    objects: BTreeMap<String, Option<Bound<'py, PyAny>>>,
    /// The names at which there was `None`, or a holder with no member.
    empty: Vec<String>,
}

impl<'py> Gathered<'py> {
    /// Gathers from the object that stands at a name which the record has.
    fn object(&mut self, object: Bound<'py, PyAny>, name: String) -> PyResult<()> {
        let before = self.objects.len();
        match self.record.find(&name).filter(|_| !object.is_none()) {
            Some(AtName::Member) => return self.add(name, Some(object)),
            Some(at_name) => self.holder(&object, &at_name, &format!("{name}."))?,
            None => {}
        }
        if self.objects.len() == before {
            self.empty.push(name);
        }
        Ok(())
    }

    /// Checks that each index in `name` has a member. Its list would otherwise be silently shorter.
    fn check_indices(&self, name: &str) -> PyResult<()> {
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        for (list, item) in ends.clone().zip(ends.skip(1)) {
            if matches!(self.record.find(&name[..list]), Some(AtName::List)) {
                let (item, prefix) = (&name[..item], format!("{}.", &name[..item]));
                let next = self.objects.range(prefix.clone()..).next();
                if !next.is_some_and(|(other, _)| other.starts_with(&prefix)) {
                    return Err(self.no_member_in(item));
                }
            }
        }
        Ok(())
    }

    fn holder(
        &mut self,
        holder: &Bound<'py, PyAny>,
        at_name: &AtName,
        prefix: &str,
    ) -> PyResult<()> {
        match (holder.cast::<PyMapping>(), at_name) {
            (Ok(mapping), _) => self.keys(mapping, prefix),
            (Err(_), AtName::Words(words)) => self.attributes(holder, words, prefix),
            (Err(_), _) => self.items(holder, prefix),
        }
    }

    fn keys(&mut self, mapping: &Bound<'py, PyMapping>, prefix: &str) -> PyResult<()> {
        for key in mapping.try_iter()? {
            let key = key?;
            // A member of a string enum equals its value, and `str` gives its name.
            let text = key.cast::<PyString>().cloned().or_else(|_| key.str())?;
            let name = format!("{prefix}{}", text.to_string_lossy());
            match self.record.find(&name) {
                Some(_) if !name.is_empty() => self.object(mapping.get_item(key)?, name)?,
                _ => self.add(name, None)?,
            }
        }
        Ok(())
    }

    fn attributes(
        &mut self,
        holder: &Bound<'py, PyAny>,
        words: &[&str],
        prefix: &str,
    ) -> PyResult<()> {
        let mut has_any = false;
        for word in words {
            if let Some(object) = holder.getattr_opt(*word)? {
                has_any = true;
                self.object(object, format!("{prefix}{word}"))?;
            }
        }
        if has_any {
            return Ok(());
        }
        let first = words.first().unwrap_or(&"");
        let expected = format!("a mapping, or an object with attributes such as `{first}`");
        Err(self.wrong_type(holder, &expected, prefix))
    }

    fn items(&mut self, object: &Bound<'py, PyAny>, prefix: &str) -> PyResult<()> {
        let Some(items) = tolerate::<PyTypeError, _>(object.py(), object.try_iter())? else {
            return Err(self.wrong_type(object, "a sequence of records", prefix));
        };
        for (index, item) in items.enumerate() {
            let (before, name) = (self.objects.len(), format!("{prefix}{index}"));
            self.object(item?, name.clone())?;
            // At once, because the items may never end.
            if self.objects.len() == before {
                return Err(self.no_member_in(&name));
            }
        }
        Ok(())
    }

    fn add(&mut self, name: String, object: Option<Bound<'py, PyAny>>) -> PyResult<()> {
        let name = match self.objects.entry(name) {
            Entry::Vacant(place) => {
                place.insert(object);
                return Ok(());
            }
            Entry::Occupied(taken) => taken.key().clone(),
        };
        Err(self.refusal(error!(Name, "got `{name}` twice: pass it once")))
    }

    fn no_member_in(&self, name: &str) -> PyErr {
        self.refusal(error!(Name, "expected a member in `{name}`, got none"))
    }

    fn refusal(&self, error: Error) -> PyErr {
        error.during("import", self.name).into()
    }

    #[cold]
    fn wrong_type(&self, object: &Bound<'_, PyAny>, expected: &str, prefix: &str) -> PyErr {
        let place = prefix.strip_suffix('.').map(|name| format!("`{name}`: ")).unwrap_or_default();
        let (record, got) = (self.name, object.get_type().fully_qualified_name());
        got.map_or_else(
            |error| error,
            |got| {
                PyTypeError::new_err(format!(
                    "cannot import {record}: {place}expected {expected}, got {got}"
                ))
            },
        )
    }
}
