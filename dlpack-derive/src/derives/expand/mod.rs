//! Turns a model into impls. Generated code reaches the runtime, and all of `core` that it needs,
//! through the one name `__dlpack`, so that it depends on nothing in the user's scope.

mod builder;
mod checks;
mod export;
mod expressions;
mod generic_data;
mod generics;
mod import;
mod requirements;
mod signature;
mod variants;

pub use checks::Checks;
pub use expressions::verdict;
pub use generics::Header;
pub use requirements::{can_copy, declare, probes, through};

use super::Derive;
use super::model::Model;
use builder::Builder;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

/// One derive on one type.
struct Job<'a> {
    model: &'a Model<'a>,
    derive: Derive,
    /// False after a mistake. The impls are then stubs, which keep the type's uses from failing too.
    valid: bool,
    requirements: Vec<requirements::Requirement<'a>>,
}

pub fn items(model: &Model, derive: Derive, valid: bool) -> TokenStream {
    let job = Job { model, derive, valid, requirements: requirements::of(model, derive) };
    let checks = job.checks();
    let (free, generic) = (&checks.free, &checks.generic);
    let builder = Builder::new(model).filter(|_| job.implements_storage());
    let impls = match derive {
        Derive::FromDlpack => job.import(generic),
        _ => job.export(generic, builder.as_ref()),
    };
    let definition = builder.map(|builder| builder.definition(&runtime(model)));
    let (aliases, container) = (job.aliases(), job.container());
    let impls = scoped(model, quote!(#aliases #container #impls #free));
    quote!(#definition #impls)
}

impl Job<'_> {
    /// Of the derives that may stand together, only one makes the type `Storage`, and its builder.
    fn implements_storage(&self) -> bool {
        matches!(self.derive, Derive::IntoDlpack | Derive::AsDlpack)
    }

    /// The name of a private associated item, which differs from that of every other derive.
    fn private(&self, name: &str) -> Ident {
        Ident::new(&format!("__{:?}_{name}", self.derive), Span::call_site())
    }

    /// The `Raw` of an import with `from = Raw`, which reads no field's options.
    fn raw(&self) -> Option<&syn::Type> {
        let from = self.model.options.from.as_ref().filter(|_| self.derive == Derive::FromDlpack);
        from.map(|from| &from.value)
    }

    /// The impl of a PyO3 trait, which `the_macro` of the runtime writes.
    fn python(&self, header: &Header, the_macro: TokenStream) -> Option<TokenStream> {
        self.model.options.python.as_ref()?;
        let Header { parameters, ty, predicates } = header;
        Some(quote!(__dlpack::#the_macro! { [#parameters] [#ty] [#predicates] }))
    }
}

/// The function that gives the text of the error of a `conversion` of `ty`, if that error has one.
fn reason(ty: &TokenStream, conversion: TokenStream) -> TokenStream {
    quote!(__dlpack::Probe::<<#ty as __dlpack::#conversion>::Error>::__reason)
}

/// `result?`, as a `match`. That needs no trait, and so is much quicker to compile.
fn or_return(result: TokenStream) -> TokenStream {
    quote! {
        match #result {
            __dlpack::Ok(__value) => __value,
            __dlpack::Err(__error) => return __dlpack::Err(__error),
        }
    }
}

fn runtime(model: &Model) -> TokenStream {
    let path = model.options.krate.as_ref();
    path.map_or_else(|| quote!(::dlpack_runtime), ToTokens::to_token_stream)
}

/// Puts `items` in a scope of their own, where `__dlpack` is the runtime's support module.
pub fn scoped(model: &Model, items: TokenStream) -> TokenStream {
    let runtime = runtime(model);
    quote! {
        #[allow(deprecated, unused_qualifications)]
        const _: () = {
            use #runtime::__private::{self as __dlpack, Lacks as _};
            #items
        };
    }
}
