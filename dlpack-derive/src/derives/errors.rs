//! The mistakes found in one macro's input, kept so that one build shows them all.

use proc_macro2::TokenStream;
use quote::ToTokens;
use std::fmt::Display;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    /// Records a mistake at the user's own `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens.into_token_stream(), message.to_string()));
    }

    #[cfg(feature = "function")]
    pub fn append(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for error in &self.0 {
            tokens.extend(error.to_compile_error());
        }
    }
}

/// The candidate that `word` is most likely a misspelling of, if one is close.
pub fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let word: Vec<char> = word.to_lowercase().chars().collect();
    // Replacing every letter makes another word, not a misspelling.
    let mut too_far = ((word.len() / 3).max(1) + 1).min(word.len());
    let mut best = None;
    for candidate in candidates {
        let edits = distance(&word, candidate.as_ref());
        if edits < too_far {
            (too_far, best) = (edits, Some(candidate));
        }
    }
    best
}

/// Counts insertions, deletions, replacements and swaps of neighbours.
fn distance(a: &[char], b: &str) -> usize {
    let b: Vec<char> = b.to_lowercase().chars().collect();
    let mut before: Vec<usize> = Vec::new();
    let mut above: Vec<usize> = (0..=b.len()).collect();
    for i in 0..a.len() {
        let mut row = vec![i + 1];
        for j in 0..b.len() {
            let replace = above[j] + usize::from(a[i] != b[j]);
            let mut best = replace.min(above[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                best = best.min(before[j - 1] + 1);
            }
            row.push(best);
        }
        before = std::mem::replace(&mut above, row);
    }
    above[b.len()]
}

/// Formats names as "`a`, `b`, `c`".
pub fn listed<S: Display>(names: impl IntoIterator<Item = S>) -> String {
    let mut text = String::new();
    for name in names {
        let comma = if text.is_empty() { "" } else { ", " };
        text += &format!("{comma}`{name}`");
    }
    text
}
