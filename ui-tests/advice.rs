//! The two rules for what an error says.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cases::Cases;
use crate::{errors, twins};

/// Each case that must fail, with its snapshot.
fn snapshots() -> impl Iterator<Item = (PathBuf, String)> {
    let Cases { check, generic, .. } = Cases::under(Path::new(""));
    check.into_iter().chain(generic).map(|case| {
        let snapshot = fs::read_to_string(case.with_extension("stderr"));
        (case, snapshot.expect("each case has a snapshot"))
    })
}

#[test]
fn each_error_of_ours_has_a_twin_that_follows_it() {
    let mut report = String::new();
    for (case, snapshot) in snapshots() {
        let file = fs::read_to_string(&case).expect("a case is readable");
        for fault in faults(&file, &snapshot) {
            report += &format!("{}: {fault}\n", case.display());
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn no_error_names_the_hidden_module() {
    let named = snapshots().filter(|(_, snapshot)| snapshot.contains("__private"));
    assert_eq!(named.map(|(case, _)| case).collect::<Vec<_>>(), [] as [PathBuf; 0]);
}

fn faults(file: &str, snapshot: &str) -> Vec<String> {
    let (_, twins) = twins::parse(file);
    let quotes = || twins.iter().flat_map(|twin| &twin.advice);
    let messages = errors::messages(snapshot);
    let mut faults = Vec::new();
    for quote in quotes().filter(|quote| quote.is_empty() || !snapshot.contains(*quote)) {
        faults.push(format!("no error says \"{quote}\""));
    }
    for message in messages.iter().filter(|message| !quotes().any(|quote| message.contains(quote)))
    {
        faults.push(format!("no twin follows \"{message}\""));
    }
    for (path, name) in twins.iter().filter_map(|twin| twin.elsewhere.as_ref()) {
        let text = fs::read_to_string(Path::new("..").join(path)).unwrap_or_default();
        if !text.contains(&format!(" {name}(")) {
            faults.push(format!("{path} has no test `{name}`"));
        }
    }
    faults
}

#[test]
fn a_missing_or_stale_twin_is_found() {
    let snapshot = "error: too long; shorten it\n\nerror[E0308]: mismatched types\n";
    let count = |file| faults(file, snapshot).len();
    assert_eq!(count("// advice: shorten it\n"), 0);
    assert_eq!(count("fn main() {}\n"), 1);
    assert_eq!(count("// advice: lengthen it\n"), 2);
    assert_eq!(count("// advice: shorten it\n// elsewhere: README.md absent\n"), 1);
}

#[test]
fn an_edit_must_find_its_text_once() {
    let mend = |edit: &str| {
        let (case, twins) = twins::parse(&format!("a b\n  b\n// advice: x\n{edit}#[test]\n"));
        twins[0].source(&case).ok()
    };
    assert_eq!(mend("// - b\n// - b\n// + c\n").as_deref(), Some("a c\n#[test]\n"));
    assert_eq!([mend("// - b\n"), mend("// - c\n"), mend("")], [None, None, None]);
}
