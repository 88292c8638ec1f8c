//! The keys of options. Each place that takes options declares an enum of its own with `keys!`,
//! and matches on all of it, so a key that is added does not compile until every rule has met it.

use crate::derives::errors::{listed, nearest};

/// The options of one place: a type, a field, or an attribute macro.
pub trait Key: Copy + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    /// How it is written, for messages.
    fn example(self) -> &'static str;

    /// The words that other libraries have for it.
    fn synonyms(self) -> &'static [&'static str];

    fn named(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name() == word)
    }

    /// What to say of a `word` that is none of these.
    fn unknown(word: &str) -> String {
        let names = || Self::ALL.iter().map(|key| key.name());
        let synonym = || Self::ALL.iter().find(|key| key.synonyms().contains(&word));
        match nearest(word, names()).or_else(|| synonym().map(|key| key.name())) {
            Some(near) => format!("unknown option `{word}`; did you mean `{near}`?"),
            None => format!("unknown option `{word}`; expected one of {}", listed(names())),
        }
    }

    /// What to say of a `word` that is one of these, but was not written on their `place`.
    fn misplaced(word: &str, place: &str) -> Option<String> {
        let example = Self::named(word)?.example();
        Some(format!("`{word}` belongs on {place}: move `#[dlpack({example})]` there"))
    }
}

/// Declares an enum that is a [`Key`]. A row is `Variant = "name" | "synonym" => "example"`.
macro_rules! keys {
    (pub enum $keys:ident {
        $($key:ident = $name:literal $(| $synonym:literal)* => $example:literal,)+
    }) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum $keys {
            $($key,)+
        }

        impl $crate::derives::attributes::Key for $keys {
            const ALL: &'static [Self] = &[$(Self::$key,)+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$key => $name,)+
                }
            }

            fn example(self) -> &'static str {
                match self {
                    $(Self::$key => $example,)+
                }
            }

            fn synonyms(self) -> &'static [&'static str] {
                match self {
                    $(Self::$key => &[$($synonym,)*],)+
                }
            }
        }
    };
}

pub(crate) use keys;
