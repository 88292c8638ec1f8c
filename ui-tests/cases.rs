//! Finds the cases. trybuild passes when a glob or a filter matches nothing, so it gets no globs.

use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Cases {
    pub check: Vec<PathBuf>,
    pub generic: Vec<PathBuf>,
    pub pass: Vec<PathBuf>,
}

impl Cases {
    /// Fails if a set is empty, if a file would go unused, or if a `trybuild=` filter matches nothing.
    pub fn under(root: &Path) -> Self {
        let [check, generic, pass] = ["check", "build/generic", "build/pass"].map(|set| {
            let mut cases = files(&root.join(set));
            cases.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
            assert!(!cases.is_empty(), "there are no cases in {set}");
            cases
        });
        let cases = Self { check, generic, pass };
        for file in ["check", "build"].iter().flat_map(|folder| files(&root.join(folder))) {
            let source = file.with_extension("rs");
            assert!(cases.all().any(|case| *case == source), "no case uses {}", file.display());
        }
        for filter in env::args().filter_map(|arg| Some(arg.strip_prefix("trybuild=")?.to_owned()))
        {
            let matches = |case: &PathBuf| case.to_string_lossy().contains(&filter);
            assert!(cases.all().any(matches), "no case matches `{filter}`");
        }
        cases
    }

    /// Replaces `folder` with a copy of the cases, without their snapshots.
    pub fn copy_to(&self, folder: &Path) {
        if folder.exists() {
            fs::remove_dir_all(folder).expect("the old copy is removable");
        }
        for case in self.all() {
            let copy = folder.join(case);
            let parent = copy.parent().expect("a case is in a folder");
            fs::create_dir_all(parent).expect("the target folder is writable");
            fs::copy(case, copy).expect("the case is copied");
        }
    }

    fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.check.iter().chain(&self.generic).chain(&self.pass)
    }
}

/// Every file below `folder` that is not hidden, in order.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut found: Vec<_> = entries
        .map(|entry| entry.expect("the cases are readable"))
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.path())
        .flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] })
        .collect();
    found.sort();
    found
}
