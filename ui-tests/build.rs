//! Writes each twin as a module, so that the one test `mended` compiles and runs them all.

#[allow(dead_code, reason = "the tests use the rest")]
mod cases;
#[allow(dead_code, reason = "the tests use the rest")]
mod twins;

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=check\ncargo::rerun-if-changed=build/generic");
    let out = env::var("OUT_DIR").expect("cargo names a folder");
    let cases = cases::Cases::under(Path::new(""));
    let mut modules = String::new();
    for path in cases.check.iter().chain(&cases.generic) {
        let (case, twins) = twins::parse(&fs::read_to_string(path).expect("a case is readable"));
        let stem = path.with_extension("").to_string_lossy().replace(['/', '\\'], "_");
        for (index, twin) in twins.iter().filter(|twin| twin.elsewhere.is_none()).enumerate() {
            let source = twin.source(&case).unwrap_or_else(|fault| {
                format!("compile_error!({:?});", format!("{}: {fault}", path.display()))
            });
            let name = format!("{stem}_{}", index + 1);
            let file = Path::new(&out).join(&name).with_extension("rs");
            fs::write(&file, source + "use crate::{dlpack::*, support::*};\n").expect("it is ours");
            modules += &format!("#[path = {file:?}]\nmod {name};\n");
        }
    }
    fs::write(Path::new(&out).join("modules.rs"), modules).expect("it is ours");
}
