//! What the compiler says about each mistake: a folder per topic, one mistake per file.
//!
//! - `check/` must fail `cargo check`.
//! - `build/generic/` depends on a generic parameter, and must fail `cargo build`.
//! - `build/pass/` must compile without a warning, and run.
//!
//! The `.stderr` files hold the words of the compiler named in `rustc-version`. After a change,
//! rewrite them with `TRYBUILD=overwrite cargo test -p dlpack-ui-tests`, and read the difference.
//! Another compiler words things differently, so there each case only has to fail.

#[path = "build/pass/strict_lints.rs"]
pub mod strict_lints;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SNAPSHOT_VERSION: &str = include_str!("rustc-version");

#[test]
fn mistakes_fail_and_sound_types_pass() {
    if env::var_os("TRYBUILD").is_none() && !is_snapshot_compiler() {
        return rerun_without_snapshots();
    }
    let root = env::var_os("UI_CASES").map(PathBuf::from).unwrap_or_default();
    // trybuild uses `cargo check` only for a set that has no pass case, so there are two sets.
    trybuild::TestCases::new().compile_fail(root.join("check/*/*.rs"));
    let build = trybuild::TestCases::new();
    build.compile_fail(root.join("build/generic/*.rs"));
    build.pass(root.join("build/pass/*.rs"));
}

fn is_snapshot_compiler() -> bool {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).arg("--version").output().expect("rustc runs");
    let version = String::from_utf8_lossy(&output.stdout);
    version.split(' ').nth(1) == Some(SNAPSHOT_VERSION.trim())
}

/// Runs a copy of the cases, where trybuild may replace the snapshots.
fn rerun_without_snapshots() {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui-cases");
    if copy.exists() {
        fs::remove_dir_all(&copy).expect("the old copy is removable");
    }
    for set in ["check", "build"] {
        copy_folder(Path::new(set), &copy.join(set));
    }
    let output = Command::new(env::current_exe().expect("the test has a path"))
        .env("TRYBUILD", "overwrite")
        .env("UI_CASES", copy)
        .output()
        .expect("the test runs");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !log.contains("internal compiler error"), "{log}");
    let version = SNAPSHOT_VERSION.trim();
    eprintln!("each mistake failed; its wording is compared on rustc {version} only");
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).expect("the target folder is writable");
    for entry in fs::read_dir(from).expect("the cases are readable") {
        let entry = entry.expect("the cases are readable");
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to);
        } else {
            fs::copy(from, to).expect("the case is copied");
        }
    }
}
