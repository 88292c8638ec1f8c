//! Searches and rewrites of token streams.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::{Generics, TypePath};

pub fn is_punct(tree: &TokenTree, c: char) -> bool {
    matches!(tree, TokenTree::Punct(punct) if punct.as_char() == c)
}

/// The top-level trees, less the invisible group that `macro_rules!` puts around a fragment.
pub fn trees(tokens: &TokenStream) -> Vec<TokenTree> {
    let all: Vec<_> = tokens.clone().into_iter().collect();
    match all.as_slice() {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => trees(&group.stream()),
        _ => all,
    }
}

/// The tree, if there is exactly one.
pub fn sole(tokens: &TokenStream) -> Option<TokenTree> {
    let [tree] = trees(tokens).try_into().ok()?;
    Some(tree)
}

/// Whether `test` holds for a tree at any depth. It gets that tree's siblings and its place.
fn any(tokens: &TokenStream, test: &mut dyn FnMut(&[TokenTree], usize) -> bool) -> bool {
    let trees = trees(tokens);
    (0..trees.len()).any(|at| match &trees[at] {
        TokenTree::Group(group) => any(&group.stream(), test),
        _ => test(&trees, at),
    })
}

fn precedes(trees: &[TokenTree], at: usize, c: char) -> bool {
    trees.get(at + 1).is_some_and(|next| is_punct(next, c))
}

fn follows(trees: &[TokenTree], at: usize, c: char) -> bool {
    at > 0 && is_punct(&trees[at - 1], c)
}

/// Whether the tree at `at` is the value `self`, which a path `self::..` is not.
fn is_receiver(trees: &[TokenTree], at: usize) -> bool {
    matches!(&trees[at], TokenTree::Ident(word) if word == "self") && !precedes(trees, at, ':')
}

pub fn takes_self(tokens: &TokenStream) -> bool {
    any(tokens, &mut is_receiver)
}

pub fn uses_question_mark(tokens: &TokenStream) -> bool {
    any(tokens, &mut |trees, at| is_punct(&trees[at], '?'))
}

/// Whether an identifier that `wanted` accepts occurs, other than as a lifetime.
pub fn mentions(tokens: &TokenStream, wanted: &dyn Fn(&Ident) -> bool) -> bool {
    any(tokens, &mut |trees, at| {
        matches!(&trees[at], TokenTree::Ident(word) if wanted(word)) && !follows(trees, at, '\'')
    })
}

/// The name of each lifetime, from left to right.
pub fn lifetimes(tokens: &TokenStream) -> Vec<Ident> {
    let mut names = Vec::new();
    any(tokens, &mut |trees, at| {
        if let (TokenTree::Ident(word), true) = (&trees[at], follows(trees, at, '\'')) {
            names.push(word.clone());
        }
        false
    });
    names
}

/// Whether `generics` declare the lifetime called `name`.
fn declares(generics: &Generics, name: &Ident) -> bool {
    generics.lifetimes().any(|declared| declared.lifetime.ident == *name)
}

/// Whether `tokens` name a lifetime that `generics` declare.
pub fn borrows_from(generics: &Generics, tokens: &TokenStream) -> bool {
    lifetimes(tokens).iter().any(|name| declares(generics, name))
}

/// `tokens` with each lifetime that `generics` declare called `name`.
pub fn rename_lifetimes(generics: &Generics, tokens: TokenStream, name: &str) -> TokenStream {
    if generics.lifetimes().next().is_none() {
        return tokens;
    }
    rewrite(&tokens, &|word, is_lifetime| {
        let is_declared = is_lifetime && declares(generics, word);
        is_declared.then(|| Ident::new(name, word.span()).into_token_stream())
    })
}

/// The identifiers that stand as variables: no member, call, macro or part of a path.
/// Empty if the expression may bind variables of its own.
pub fn bare_names(tokens: &TokenStream) -> Vec<Ident> {
    let mut names = Vec::new();
    let binds = any(tokens, &mut |trees, at| {
        let TokenTree::Ident(word) = &trees[at] else {
            return is_punct(&trees[at], '|');
        };
        let is_member = follows(trees, at, '.') && !follows(trees, at - 1, '.');
        let in_path = follows(trees, at, ':') || precedes(trees, at, ':');
        let is_called = matches!(trees.get(at + 1), Some(TokenTree::Group(group))
            if group.delimiter() == Delimiter::Parenthesis);
        if !(is_member || in_path || is_called || precedes(trees, at, '!')) {
            names.push(word.clone());
        }
        ["let", "match", "matches", "for"].iter().any(|binder| word == binder)
    });
    if binds { Vec::new() } else { names }
}

/// Replaces identifiers at any depth. `replace` is asked about `self` only where it is a value,
/// and is told whether the identifier names a lifetime.
pub fn rewrite(
    tokens: &TokenStream,
    replace: &dyn Fn(&Ident, bool) -> Option<TokenStream>,
) -> TokenStream {
    let trees: Vec<_> = tokens.clone().into_iter().collect();
    let mut rewritten = TokenStream::new();
    for (at, tree) in trees.iter().enumerate() {
        let replacement = match tree {
            TokenTree::Group(group) => {
                let mut copy = Group::new(group.delimiter(), rewrite(&group.stream(), replace));
                copy.set_span(group.span());
                Some(copy.into_token_stream())
            }
            TokenTree::Ident(word) if word != "self" || is_receiver(&trees, at) => {
                replace(word, follows(&trees, at, '\''))
            }
            _ => None,
        };
        match replacement {
            Some(tokens) => rewritten.extend(tokens),
            None => rewritten.append(tree.clone()),
        }
    }
    rewritten
}

/// `expression` with parentheses around each `macro_rules!` fragment that needs them. rustc
/// ignores the invisible groups in a macro's output, so `6 / $e` would become `6 / 1 + 2`.
pub fn keep_precedence(expression: &TokenStream) -> TokenStream {
    let visible = |tree| {
        let TokenTree::Group(group) = tree else { return tree };
        let inner = keep_precedence(&group.stream());
        let is_atom = || sole(&inner).is_some() || syn::parse2::<TypePath>(inner.clone()).is_ok();
        let delimiter = match group.delimiter() {
            Delimiter::None if !is_atom() => Delimiter::Parenthesis,
            other => other,
        };
        let mut copy = Group::new(delimiter, inner);
        copy.set_span(group.span());
        copy.into()
    };
    let trees = trees(expression).into_iter().map(visible);
    quote!(#(#trees)*)
}
