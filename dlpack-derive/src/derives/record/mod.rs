//! `IntoTensors` and `FromTensors`: a struct of named tensors whose shape lists share their names.

mod checks;
mod export;
mod import;
mod model;
mod options;
mod rules;

use super::Derive;
use super::errors::Errors;
use super::expand::{Header, scoped, through};
use model::{Entry, Record};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::DeriveInput;

/// One derive on one record.
struct Job<'a> {
    record: &'a Record<'a>,
    imports: bool,
    /// False after a mistake. The impls are then stubs, which keep the type's uses from failing too.
    valid: bool,
}

pub fn expand(derive: Derive, input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let (record, imports) = (&Record::new(input, errors), derive == Derive::FromTensors);
    rules::check(record, imports, errors);
    let job = Job { record, imports, valid: errors.is_empty() };
    let (aliases, checks) = (job.aliases(), job.checks());
    let (free, generic) = (&checks.free, &checks.generic);
    let impls = if imports { job.import(generic) } else { job.export(generic) };
    scoped(&record.model, quote!(#aliases #impls #free))
}

impl Job<'_> {
    /// The fields, or none for a stub.
    fn entries(&self) -> &[Entry<'_>] {
        if self.valid { &self.record.entries } else { &[] }
    }

    /// The alias that checks the type of a field, unless that is generic and gets a bound.
    fn alias(&self, entry: &Entry) -> Option<Ident> {
        (!self.record.model.is_generic(entry.inner))
            .then(|| format_ident!("__field_{}", entry.index))
    }

    /// How generated code names the type of a field, less its `Option`, and the `Vec` of a nested one.
    fn checked(&self, entry: &Entry) -> TokenStream {
        let alias = self.alias(entry);
        alias.map_or_else(|| entry.inner.to_token_stream(), |alias| through(&alias, entry.inner))
    }

    /// The way in which a field crosses, which starts as `how`, and its whole type.
    fn wrapped(&self, entry: &Entry, how: TokenStream) -> TokenStream {
        let (mut how, mut ty) = (quote!(__dlpack::record::#how), self.checked(entry));
        if entry.is_list {
            (how, ty) = (quote!(__dlpack::record::Listed), quote!(__dlpack::record::Vec<#ty>));
        }
        if entry.is_optional {
            how = quote!(__dlpack::record::Optional<#how>);
            ty = quote!(__dlpack::record::Option<#ty>);
        }
        quote!(#how, #ty)
    }

    /// The signature of a member's type.
    fn data_signature(&self, member: &Entry) -> TokenStream {
        let the_trait = if self.imports { quote!(Importable) } else { quote!(Storage) };
        let ty = self.checked(member);
        quote!(<#ty as __dlpack::#the_trait>::SIGNATURE)
    }

    /// That signature with the member's options.
    fn signature(&self, member: &Entry) -> TokenStream {
        let (data, options) = (self.data_signature(member), &member.options);
        let list = options.shape.iter().map(|list| self.record.names.axes(&list.value));
        let device = options.device.iter().map(|device| &device.value.1);
        let copy = options.copy.iter().filter(|_| self.imports);
        quote!(const {
            &__dlpack::Signature::around(#data)
                #(.shape_list(const { #list }))* #(.on(__dlpack::ffi::#device))* #(.#copy())*
        })
    }

    /// The header with the bound that `bound` gives for each generic field.
    fn header(&self, bound: fn(&Entry) -> Option<TokenStream>) -> Header {
        let model = &self.record.model;
        let bounds =
            self.entries().iter().filter_map(|entry| model.bound(entry.inner, bound(entry)?));
        if self.valid { Header::bounded(model, quote!(#(#bounds)*)) } else { Header::new(model) }
    }

    /// The impls for Python, which `the_macro` of the runtime writes if it has that feature.
    fn python(&self, header: &Header, the_macro: TokenStream) -> TokenStream {
        let Header { parameters, ty, predicates } = header;
        let python = self.record.model.options.python.as_ref().map(|_| quote!(python));
        quote!(__dlpack::record::#the_macro! { [#parameters] [#ty] [#predicates] #python })
    }
}
