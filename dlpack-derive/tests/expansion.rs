//! Properties of every expansion, over the types of the workspace's tests and examples.

#[path = "../src/derives/mod.rs"]
mod derives;

use derives::Derive;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::fs;
use std::path::Path;

const DERIVES: [Derive; 5] = [
    Derive::IntoDlpack,
    Derive::FromDlpack,
    Derive::AsDlpack,
    Derive::AsDlpackMut,
    Derive::Element,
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
