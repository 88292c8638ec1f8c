//! What the compiler says about each mistake: a folder per topic, one mistake per file.
//!
//! - `check/` must fail `cargo check`.
//! - `build/generic/` depends on a generic parameter, and must fail `cargo build`.
//! - `build/pass/` must compile without a warning, and run.
//!
//! The `.stderr` files hold the words of the compiler named in `rustc-version`. After a change,
//! rewrite them with `TRYBUILD=overwrite cargo test -p dlpack-ui-tests`, and read the difference.
//! Another compiler frames errors differently, so there only our part is compared: see `errors`.
//!
//! # Adding a case
//!
//! Following an error's advice must compile and give the right result, and no error may name
//! `__private`. So each error in our words needs a twin, and one for each remedy that it offers.
//! Twins go at the end of the case:
//!
//! ```text
//! // advice: did you mean `width`?
//! // - widht
//! // + width
//! #[test]
//! fn mended() {
//!     assert_eq!(crosses::<Image, u8>(&[2, 3]).width, 3);
//! }
//! ```
//!
//! | line | holds |
//! | --- | --- |
//! | `advice:` | words of the error. Repeat the line to follow several errors |
//! | `-` | text that is in the case once, without its indentation. Several lines are one text |
//! | `+` | what replaces it, which may be nothing. Before any `-`, it is added to the case |
//! | `elsewhere: FILE NAME` | in place of edits and a test: a test that follows the advice, where that needs another feature |
//!
//! The test sees the runtime's items, and `support` in `mended.rs`. To try one case, run
//! `cargo test -p dlpack-ui-tests --test ui -- mistakes trybuild=NAME`, and for the twins `--test mended`.

mod advice;
mod cases;
mod errors;
#[path = "build/pass/strict_lints.rs"]
pub mod strict_lints;
mod twins;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cases::Cases;

const SNAPSHOT_VERSION: &str = include_str!("rustc-version");

/// Names the copy of the cases, in the process that compiles it.
const COPY: &str = "UI_CASES";

#[test]
fn mistakes_fail_and_sound_types_pass() {
    if let Some(copy) = env::var_os(COPY) {
        compile(&Cases::under(Path::new(&copy)));
    } else if is_snapshot_compiler() {
        compile(&Cases::under(Path::new("")));
    } else {
        let version = SNAPSHOT_VERSION.trim();
        assert!(
            env::var_os("TRYBUILD").is_none_or(|mode| mode != "overwrite"),
            "the snapshots are of rustc {version}: use that compiler, or change `rustc-version`"
        );
        compare_our_part(&Cases::under(Path::new("")));
    }
}

fn compile(cases: &Cases) {
    // trybuild uses `cargo check` only for a set that has no pass case, so there are two sets.
    let check = trybuild::TestCases::new();
    cases.check.iter().for_each(|case| check.compile_fail(case));
    drop(check);
    let build = trybuild::TestCases::new();
    cases.generic.iter().for_each(|case| build.compile_fail(case));
    cases.pass.iter().for_each(|case| build.pass(case));
}

fn is_snapshot_compiler() -> bool {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).arg("--version").output().expect("rustc runs");
    let version = String::from_utf8_lossy(&output.stdout);
    version.split(' ').nth(1) == Some(SNAPSHOT_VERSION.trim())
}

/// Has trybuild write this compiler's words beside a copy of the cases, and reads them.
fn compare_our_part(cases: &Cases) {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui-cases");
    cases.copy_to(&copy);
    let output = Command::new(env::current_exe().expect("the test has a path"))
        .arg("mistakes_fail")
        .env("TRYBUILD", "overwrite")
        .env(COPY, &copy)
        .output()
        .expect("the test runs");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !log.contains("internal compiler error"), "{log}");

    let mut report = String::new();
    for case in cases.check.iter().chain(&cases.generic) {
        let read = |root: &Path| {
            let path = root.join(case).with_extension("stderr");
            fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        };
        for difference in errors::differences(&read(Path::new("")), &read(&copy)) {
            report += &format!("{}: {difference}\n", case.display());
        }
    }
    assert!(report.is_empty(), "{report}\nThis compiler's words are in {}", copy.display());
}
