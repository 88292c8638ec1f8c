//! `FromDlpack`: check the tensor, fill the metadata, and take the memory last.

use super::spec::FirstUse;
use super::{Header, Job};
use crate::derives::attributes::Role;
use crate::derives::model::{Field, Model};
use crate::derives::syntax::Ends;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Type;

/// What differs between the kinds of import.
#[derive(Default)]
struct Parts {
    /// The bounds that hold whatever the source is.
    bounds: TokenStream,
    /// The bounds that say which sources serve.
    source_bounds: TokenStream,
    constants: Option<TokenStream>,
    facts: TokenStream,
    adopt: TokenStream,
    give_back: Option<TokenStream>,
}

impl Job<'_> {
    pub(super) fn import(&self, generic_checks: &TokenStream) -> TokenStream {
        let (model, name) = (self.model, self.model.name());
        let parts = match (&model.options.from, model.field(Role::Data)) {
            _ if !self.valid => stub(),
            (Some(from), _) => self.through(&from.value),
            (None, Some(data)) => self.fields(data),
            (None, None) => self.first_variant(),
        };
        let Parts { bounds, source_bounds, constants, facts, mut adopt, give_back } = parts;
        if let Some(check) = self.check() {
            adopt = quote! {
                let __facts = &<Self as __dlpack::Importable>::FACTS;
                let __give_back = <Self as __dlpack::Adopt<__S>>::give_back;
                __source.checked::<Self>(__facts, |__source| { #adopt }, #check, __give_back)
            };
        }
        let header = Header::bounded(model, bounds);
        let constants = constants.map(|constants| header.inherent(constants));
        let facts = self.own_facts(generic_checks, facts);
        let facts = quote!(const FACTS: __dlpack::Facts = #facts;);
        let importable = header.implement(quote!(__dlpack::Importable), facts);
        let python = self.python(&header, quote!(impl_from_py));

        let header = header.and(source_bounds).with_source();
        let adopts = header.implement(quote!(__dlpack::Adopt<__S>), quote! {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn adopt(__source: &mut __dlpack::Incoming<__S>, _: __dlpack::Method) -> __dlpack::Result<Self> {
                #adopt
            }
            #give_back
        });
        let imports = header.implement(
            quote!(__dlpack::FromDlpack<__S>),
            quote! {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn from_dlpack(__source: __S) -> __dlpack::Imported<Self, __S> {
                    let _ = <Self as __dlpack::Importable>::FACTS;
                    __dlpack::from_dlpack(__source, #name, <Self as __dlpack::Adopt<__S>>::adopt)
                }
            },
        );
        quote!(#constants #importable #adopts #imports #python)
    }

    fn fields(&self, data: &Field) -> Parts {
        let model = self.model;
        let (ty, member) = (self.judged(data.ty()), &data.member);
        let (spec, facts) = (self.private("SPEC"), self.data_facts());
        let (the_trait, fill) = match self.copies() {
            true => (quote!(__dlpack::CopyIn<__S>), quote!(copy_in)),
            false => (quote!(__dlpack::Adopt<__S>), quote!(adopt)),
        };
        let (mut metadata, mut others) = (TokenStream::new(), TokenStream::new());
        for (index, field) in model.fields.iter().enumerate() {
            let member = &field.member;
            if let Some(value) = self.planned(index, field) {
                metadata.extend(quote!(#member: #value?,));
            } else if !field.options.plays(Role::Data) {
                let value = default_value(field);
                others.extend(quote!(#member: #value,));
            }
        }
        let bounds = [self.inferred_bounds(), default_bounds(model)];
        Parts {
            bounds: quote!(#(#bounds)*),
            source_bounds: quote!(#ty: #the_trait,),
            constants: Some(self.constants()),
            facts: quote!(#facts.within(&Self::#spec)),
            // The fields are evaluated as written, and nothing can fail once the memory is taken.
            adopt: quote! {
                let __plan = __source.plan(&Self::#spec, &#facts)?;
                let __method = __plan.method();
                __dlpack::Ok(Self {
                    #metadata
                    #member: <#ty as #the_trait>::#fill(__source, __method)?,
                    #others
                })
            },
            give_back: Some(quote! {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn give_back(&mut self, __source: &mut __dlpack::Incoming<__S>) {
                    <#ty as #the_trait>::give_back(&mut self.#member, __source);
                }
            }),
        }
    }

    /// The call that gives a metadata field's value.
    fn planned(&self, index: usize, field: &Field) -> Option<TokenStream> {
        let (ty, name) = (self.judged(field.ty()), field.label());
        match (&field.options.role, self.first_use(index)) {
            (Some(role), _) if role.value != Role::Data => {
                let method = Ident::new(&role.key.to_string(), Span::call_site());
                Some(quote!(__plan.#method::<#ty>(#name)))
            }
            (None, Some(FirstUse { role, axis })) => {
                let method = if role == Role::Shape { quote!(size) } else { quote!(stride) };
                Some(quote!(__plan.#method::<#ty>(#axis, #name)))
            }
            _ => None,
        }
    }

    /// `from = raw`.
    fn through(&self, raw: &Type) -> Parts {
        let model = self.model;
        let (facts, judged) = (self.facts_of(raw), self.judged(raw));
        let device = match model.options.device.as_ref().map(|device| &device.value) {
            Some((_, kind)) => quote!(__dlpack::Some(__dlpack::ffi::#kind)),
            None => quote!(__dlpack::None),
        };
        let converts = model.is_generic(quote!(Self)).then(|| quote!(Self: __dlpack::From<#raw>,));
        let importable = self.inferred_bounds();
        let at = Ends::of(raw);
        let this = quote_spanned!(at.first=> Self);
        let convert = quote_spanned!(at.first=> <#this as __dlpack::From<#raw>>::from);
        Parts {
            bounds: quote!(#importable #converts),
            source_bounds: quote!(#judged: __dlpack::Adopt<__S>,),
            facts: quote!(__dlpack::converted(&#facts)),
            adopt: quote!(__dlpack::Ok(#convert(__dlpack::adopt_whole::<#judged, __S>(__source, #device)?))),
            ..Parts::default()
        }
    }

    fn first_variant(&self) -> Parts {
        let variants = self.variants();
        let types = variants.iter().map(|variant| self.judged(variant.ty));
        Parts {
            bounds: self.inferred_bounds(),
            source_bounds: quote!(#(#types: __dlpack::Adopt<__S>,)*),
            adopt: self.adopt_variant(),
            ..stub()
        }
    }
}

fn stub() -> Parts {
    Parts {
        facts: quote!(__dlpack::Facts::UNKNOWN),
        adopt: quote!(__dlpack::Err(__dlpack::no_variant([]))),
        ..Parts::default()
    }
}

/// The value of a field that no tensor fills.
pub fn default_value(field: &Field) -> TokenStream {
    let given = field.options.default.as_ref().and_then(|default| default.value.clone());
    given.unwrap_or_else(|| {
        let default = Ends::of(field.ty()).item(field.ty(), "Default", "default");
        quote!(#default())
    })
}

pub fn default_bounds(model: &Model) -> TokenStream {
    let plain = |field: &&Field| field.options.default.as_ref().is_some_and(|d| d.value.is_none());
    let fields = model.fields.iter().filter(plain);
    fields.filter_map(|field| model.bound(field.ty(), quote!(__dlpack::Default))).collect()
}
