//! Finds where each expression of a comma-separated list ends, and the commonest slips in one.

use super::{is_punct, trees};
use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::quote;

/// Keywords after which an operand, a pattern or a type follows.
const LEADING: &[&str] = &[
    "as", "async", "break", "const", "dyn", "else", "fn", "for", "if", "impl", "in", "let", "loop",
    "match", "move", "mut", "ref", "return", "unsafe", "while",
];

/// What the tokens read so far allow next.
#[derive(Clone, Copy, Default, PartialEq)]
enum Expect {
    /// The start of a value: `<` opens a qualified path, and `|` a closure.
    #[default]
    Operand,
    /// What follows a value: `<` and `|` are operators.
    Operator,
    /// The second half of `<<` or `||`.
    SameOperator,
}

#[derive(Default)]
struct Scanner {
    expect: Expect,
    angles: usize,
    in_closure_head: bool,
    /// After `as` or `->`, where `<` opens arguments with no `::` before it.
    in_type: bool,
    after_dash: bool,
}

impl Scanner {
    fn at_top(&self) -> bool {
        self.angles == 0 && !self.in_closure_head
    }

    fn step(&mut self, tree: &TokenTree) {
        let after_dash = std::mem::take(&mut self.after_dash);
        let TokenTree::Punct(punct) = tree else {
            self.in_type |= matches!(tree, TokenTree::Ident(word) if word == "as");
            self.in_type &= !matches!(tree, TokenTree::Group(_));
            self.expect = if is_leading(tree) { Expect::Operand } else { Expect::Operator };
            return;
        };
        let joint = punct.spacing() == Spacing::Joint;
        let expected = std::mem::take(&mut self.expect);
        match punct.as_char() {
            '-' if joint => self.after_dash = true,
            '>' if after_dash => self.in_type = true,
            '<' if expected == Expect::Operand || self.in_type || self.angles > 0 => {
                self.angles += 1;
            }
            '>' if self.angles > 0 => {
                self.angles -= 1;
                self.expect = Expect::Operator;
            }
            '|' if self.in_closure_head => self.in_closure_head = false,
            '|' if expected == Expect::Operand => self.in_closure_head = true,
            '<' | '|' if joint && expected == Expect::Operator => {
                self.in_type = false;
                self.expect = Expect::SameOperator;
            }
            '?' => self.expect = Expect::Operator,
            ':' | '\'' => {}
            _ => self.in_type &= self.angles > 0,
        }
    }
}

fn is_leading(tree: &TokenTree) -> bool {
    matches!(tree, TokenTree::Ident(word) if LEADING.iter().any(|keyword| word == keyword))
}

/// Splits at the commas that separate entries. The values of `type_keys` are read as types.
/// An entry is never empty: two commas in a row give the second as an entry of its own.
pub fn split(tokens: TokenStream, type_keys: &[&str]) -> Vec<TokenStream> {
    let mut entries = Vec::new();
    let mut entry: Vec<TokenTree> = Vec::new();
    let mut scanner = Scanner::default();
    for tree in tokens {
        if is_punct(&tree, ',') && scanner.at_top() {
            if entry.is_empty() {
                entry.push(tree);
            }
            entries.push(quote!(#(#entry)*));
            entry.clear();
            scanner = Scanner::default();
            continue;
        }
        scanner.step(&tree);
        if let [TokenTree::Ident(key)] = entry.as_slice() {
            scanner.in_type |= type_keys.iter().any(|name| key == name);
        }
        entry.push(tree);
    }
    if !entry.is_empty() {
        entries.push(quote!(#(#entry)*));
    }
    entries
}

/// What follows the dots of an entry such as `..batch`, which may be nothing.
pub fn after_dots(entry: &TokenStream) -> Option<TokenStream> {
    match trees(entry).as_slice() {
        [first, second, rest @ ..] if is_punct(first, '.') && is_punct(second, '.') => {
            Some(quote!(#(#rest)*))
        }
        _ => None,
    }
}

/// The first token that shows `tokens` not to be one expression, and what to say about it.
pub fn first_fault(tokens: &TokenStream) -> Option<(TokenTree, &'static str)> {
    let trees = trees(tokens);
    let mut scanner = Scanner::default();
    let mut previous: Option<&TokenTree> = None;
    for tree in &trees {
        let is_word = matches!(tree, TokenTree::Ident(_) | TokenTree::Literal(_));
        let after_value =
            scanner.at_top() && !scanner.in_type && scanner.expect == Expect::Operator;
        // A block may be followed by a keyword only, and those are all leading.
        if is_word && after_value && !is_leading(tree) {
            return Some((tree.clone(), "expected a `,` before this"));
        }
        let cannot_start = previous.is_none() && ",=+/%^>.?".chars().any(|c| is_punct(tree, c));
        if cannot_start || is_punct(tree, ';') || (is_punct(tree, ',') && scanner.at_top()) {
            return Some((tree.clone(), "expected an expression here"));
        }
        scanner.step(tree);
        previous = Some(tree);
    }
    let dangling = !scanner.at_top() || scanner.expect != Expect::Operator;
    let is_open_range =
        trees.len() > 2 && trees[trees.len() - 2..].iter().all(|t| is_punct(t, '.'));
    let last = previous.filter(|_| dangling && !is_open_range)?;
    Some((last.clone(), "this expression is unfinished"))
}
