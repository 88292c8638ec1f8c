//! Properties of every expansion, over the types of the workspace's tests and examples, and the whole
//! expansions of the types in `expansions/`.

#[allow(dead_code, reason = "some of it serves only `dlpack_function`")]
#[path = "../src/derives/mod.rs"]
mod derives;

use derives::Derive;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const DERIVES: [Derive; 7] = [
    Derive::IntoDlpack,
    Derive::FromDlpack,
    Derive::AsDlpack,
    Derive::AsDlpackMut,
    Derive::Element,
    Derive::IntoTensors,
    Derive::FromTensors,
];

/// Every item that follows a `#[derive(...)]` in the Rust files below `path`.
fn collect_from(path: &Path, items: &mut Vec<TokenStream>) {
    if path.is_dir() && !path.ends_with("target") && !path.ends_with(".venv") {
        let mut paths: Vec<_> = fs::read_dir(path).unwrap().map(|e| e.unwrap().path()).collect();
        paths.sort();
        paths.iter().for_each(|path| collect_from(path, items));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        collect(fs::read_to_string(path).unwrap().parse().unwrap(), items);
    }
}

fn collect(tokens: TokenStream, items: &mut Vec<TokenStream>) {
    let mut item: Option<TokenStream> = None;
    for tree in tokens {
        let ends = match &tree {
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            other => other.to_string() == ";",
        };
        match (&mut item, &tree) {
            (Some(item), _) => item.extend([tree]),
            (None, TokenTree::Group(group)) if group.stream().to_string().starts_with("derive") => {
                item = Some(TokenStream::new());
            }
            (None, TokenTree::Group(group)) => collect(group.stream(), items),
            (None, _) => {}
        }
        items.extend(item.take_if(|_| ends));
    }
}

fn corpus() -> Vec<TokenStream> {
    let mut items = Vec::new();
    for folder in ["../ui-tests", "../tests", "../examples"] {
        collect_from(Path::new(folder), &mut items);
    }
    items
}

fn count(word: &str, tokens: TokenStream) -> usize {
    let in_tree = |tree| match tree {
        TokenTree::Group(group) => count(word, group.stream()),
        TokenTree::Ident(ident) => usize::from(ident == word),
        _ => 0,
    };
    tokens.into_iter().map(in_tree).sum()
}

#[test]
fn no_expansion_contains_unsafe() {
    let mut accepted = [0; DERIVES.len()];
    for item in corpus().into_iter().filter(|item| count("unsafe", item.clone()) == 0) {
        for (derive, accepted) in DERIVES.into_iter().zip(&mut accepted) {
            let expansion = derives::expand(derive, item.clone());
            assert_eq!(count("unsafe", expansion.clone()), 0, "{derive:?} on {item}");
            *accepted += usize::from(count("compile_error", expansion) == 0);
        }
    }
    assert!(accepted.iter().all(|&n| n >= 5), "too few real expansions: {accepted:?}");
}

/// Drops, repeats, swaps or replaces some trees, at any depth within attributes.
fn mutate(
    tokens: TokenStream,
    within: bool,
    random: &mut dyn FnMut(usize) -> usize,
) -> TokenStream {
    let spare = "_ self Self , = < > | ? :: 'a 0 -1 1e9 \"\" \"é\" r#fn [] () {} data shape as ;";
    let spare: Vec<_> = spare.split(' ').collect();
    let mut trees: Vec<TokenStream> = Vec::new();
    for mut tree in tokens {
        if let TokenTree::Group(group) = &tree {
            let within = within || group.delimiter() == Delimiter::Bracket;
            tree = Group::new(group.delimiter(), mutate(group.stream(), within, random)).into();
        }
        match if within { random(40) } else { 4 } {
            0 => {}
            1 => trees.extend([tree.clone().into(), tree.into()]),
            2 => trees.insert(random(trees.len() + 1), tree.into()),
            3 => trees.push(spare[random(spare.len())].parse().unwrap()),
            _ => trees.push(tree.into()),
        }
    }
    trees.into_iter().collect()
}

#[test]
fn mangled_options_give_an_impl_or_an_error_and_never_a_panic() {
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let corpus = corpus();
    for _ in 0..3000 {
        let item = mutate(corpus[random(corpus.len())].clone(), false, &mut random);
        let expansion = derives::expand(DERIVES[random(DERIVES.len())], item.clone());
        let said = count("impl", expansion.clone()) + count("compile_error", expansion);
        assert!(said > 0, "nothing came of {item}");
    }
}

/// The UI tests build without PyO3, so they cannot show this one.
#[test]
fn python_on_a_pyclass_names_the_remedy() {
    let item =
        "#[pyo3::pyclass] #[dlpack(shape = [_], python)] struct Row(#[dlpack(data)] Vec<u8>);";
    let expansion = derives::expand(Derive::IntoDlpack, item.parse().unwrap()).to_string();
    assert!(expansion.contains("put `#[dlpack_methods]` above"), "{expansion}");
}

/// What each derive on the one item in `source` writes, under a comment that names it.
fn expand_all(source: &str) -> String {
    let item: syn::DeriveInput = syn::parse_str(source).unwrap();
    let list = item.attrs.iter().find(|attribute| attribute.path().is_ident("derive")).unwrap();
    let mut text = String::new();
    let expand = |named: syn::meta::ParseNestedMeta<'_>| {
        let derive = DERIVES.into_iter().find(|derive| named.path.is_ident(&format!("{derive:?}")));
        let derive = derive.expect("a derive of this crate");
        let expansion = derives::expand(derive, source.parse().unwrap());
        assert_eq!(count("compile_error", expansion.clone()), 0, "{expansion}");
        text += &format!("// #[derive({derive:?})]\n{expansion}\n\n");
        Ok(())
    };
    list.parse_nested_meta(expand).unwrap();
    text
}

fn formatted(code: &str) -> String {
    let mut rustfmt = Command::new("rustfmt");
    // A line that cannot fit makes rustfmt leave its whole statement alone, so the lines are wide.
    rustfmt.args(["--edition", "2024", "--config", "max_width=140"]);
    let child = rustfmt.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.expect("this test needs rustfmt");
    child.stdin.take().unwrap().write_all(code.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "rustfmt refused {code}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn expansions_are_as_checked_in() {
    let overwrite = std::env::var_os("EXPANSIONS").is_some_and(|value| value == "overwrite");
    let files = fs::read_dir("tests/expansions").unwrap().map(|entry| entry.unwrap().path());
    let inputs = Vec::from_iter(files.filter(|f| !f.to_string_lossy().ends_with(".expanded.rs")));
    assert!(inputs.len() >= 5, "too few types: {inputs:?}");
    for input in inputs {
        let got = formatted(&expand_all(&fs::read_to_string(&input).unwrap()));
        let path = input.with_extension("expanded.rs");
        if overwrite {
            fs::write(&path, &got).unwrap();
        }
        assert!(
            fs::read_to_string(&path).is_ok_and(|expected| expected.lines().eq(got.lines())),
            "{path:?} is out of date: run `EXPANSIONS=overwrite cargo test -p dlpack-derive --test expansion`, and read the diff"
        );
    }
}
