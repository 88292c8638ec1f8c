//! Writes source text from the fuzzer's bytes, so that every input gets past the lexer.
//!
//! Each rule of `grammar.txt` has its choices with `¦` between them. Spent input takes the first
//! choice, so that one must end. `@soup` is any tokens at all.

use std::collections::HashMap;
use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{Result, Unstructured};

static RULES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let rules =
        include_str!("grammar.txt").split("rule ").filter_map(|rule| rule.split_once("::="));
    rules.map(|(name, choices)| (name.trim(), choices.split('¦').collect())).collect()
});

pub fn draw(pattern: &str, input: &mut Unstructured<'_>) -> Result<String> {
    let mut source = String::new();
    for word in pattern.split_whitespace() {
        match RULES.get(word) {
            Some(choices) => source += &draw(input.choose(choices)?, input)?,
            None => source.extend([word, " "]),
        }
    }
    Ok(source)
}
