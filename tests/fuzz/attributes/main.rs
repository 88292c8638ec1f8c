//! Expands the macros on any item. They must not panic, stay silent, or add `unsafe`.

#![no_main]

#[path = "../../../dlpack-derive/src/derives/mod.rs"]
mod derives;
#[path = "../../../dlpack-derive/src/function/mod.rs"]
mod function;
mod grammar;
#[path = "../../../dlpack-derive/src/methods.rs"]
mod methods;

use libfuzzer_sys::arbitrary::{Arbitrary, Result, Unstructured};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use derives::Derive::{
    self, AsDlpack, AsDlpackMut, Element, FromDlpack, FromTensors, IntoDlpack, IntoTensors,
};

/// A failure prints this, so it holds source text.
#[derive(Debug)]
enum Case {
    Derive(Derive, String),
    Methods { options: String, block: String },
    Function { options: String, item: String },
}

impl<'a> Arbitrary<'a> for Case {
    fn arbitrary(input: &mut Unstructured<'a>) -> Result<Self> {
        let derives =
            [IntoDlpack, FromDlpack, AsDlpack, AsDlpackMut, Element, IntoTensors, FromTensors];
        let choice = input.choose_index(derives.len() + 6)?;
        Ok(match derives.get(choice) {
            Some(&derive @ (IntoTensors | FromTensors)) => {
                Self::Derive(derive, grammar::draw("@record", input)?)
            }
            Some(&derive) => Self::Derive(derive, grammar::draw("@item", input)?),
            None if choice > derives.len() => Self::Function {
                options: grammar::draw("@function_options", input)?,
                item: grammar::draw("@bound_item", input)?,
            },
            None => Self::Methods {
                options: grammar::draw("@method_options", input)?,
                block: grammar::draw("@block", input)?,
            },
        })
    }
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let (source, expansion) = match case {
        Case::Derive(derive, item) => (item.clone(), derives::expand(derive, lex(&item))),
        Case::Methods { options, block } => {
            (format!("{options} {block}"), methods::expand(lex(&options), lex(&block)))
        }
        Case::Function { options, item } => {
            let expansion = function::expand(lex(&options), lex(&item));
            if syn::parse2::<syn::Item>(lex(&item)).is_err() {
                // rustc reports the mistake, so it must get the item back.
                return assert!(expansion.to_string().ends_with(&lex(&item).to_string()));
            }
            (format!("{options} {item}"), expansion)
        }
    };
    let mentions = |word| mentions(&expansion, word);
    assert!(source.contains("unsafe") || !mentions("unsafe"), "{expansion}");
    assert!(["impl", "const", "compile_error"].into_iter().any(mentions), "{expansion}");
});

fn lex(source: &str) -> TokenStream {
    hide_fragments(source.parse().expect("the grammar writes whole tokens"))
}

/// Turns `(fragment ..)` into the invisible group that `macro_rules!` puts around a fragment.
fn hide_fragments(tokens: TokenStream) -> TokenStream {
    let hide = |tree| {
        let TokenTree::Group(group) = tree else { return tree };
        let mut rest = hide_fragments(group.stream()).into_iter().peekable();
        let mark =
            rest.next_if(|tree| matches!(tree, TokenTree::Ident(word) if word == "fragment"));
        Group::new(mark.map_or(group.delimiter(), |_| Delimiter::None), rest.collect()).into()
    };
    tokens.into_iter().map(hide).collect()
}

fn mentions(tokens: &TokenStream, word: &str) -> bool {
    tokens.clone().into_iter().any(|tree| match tree {
        TokenTree::Group(group) => mentions(&group.stream(), word),
        TokenTree::Ident(ident) => ident == word,
        _ => false,
    })
}
