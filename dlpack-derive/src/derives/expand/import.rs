//! `FromDlpack`: check the tensor, fill the metadata, and take the memory last.

use super::{Header, Job, or_return, reason};
use crate::derives::attributes::{Role, TypeKey};
use crate::derives::model::{Field, Model};
use crate::derives::syntax::{Ends, default_value};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;

/// What differs between the kinds of import.
#[derive(Default)]
struct Parts {
    /// The bounds that hold whatever the source is.
    bounds: TokenStream,
    /// The bounds that say which sources serve.
    source_bounds: TokenStream,
    adopt: TokenStream,
    give_back: Option<TokenStream>,
}

pub fn own_signature() -> TokenStream {
    quote!(<Self as __dlpack::Importable>::SIGNATURE)
}

impl Job<'_> {
    pub(super) fn import(&self, generic_checks: &TokenStream) -> TokenStream {
        let (model, name, own) = (self.model, self.model.name(), own_signature());
        let parts = match (self.raw(), model.field(Role::Data)) {
            _ if !self.valid => {
                let adopt = quote!(__dlpack::Err(__dlpack::no_variant(#own, __source, &[])));
                Parts { adopt, ..Parts::default() }
            }
            (Some(raw), _) => self.through(raw),
            (None, Some(data)) => self.fields(data),
            (None, None) => self.first_variant(),
        };
        let Parts { bounds, source_bounds, adopt, give_back } = parts;
        let adopt = self.with_check(adopt, quote!(__dlpack::Adopt<__S>));
        let header = Header::bounded(model, bounds);
        let signature = self.signature(generic_checks);
        let importable = header.implement(
            quote!(__dlpack::Importable),
            quote!(const SIGNATURE: &'static __dlpack::Signature = #signature;),
        );
        let python = self.python(&header, quote!(impl_from_py));

        let copies = self.copy_variants(&header);
        let header = header.and(source_bounds).with_source();
        let adopts = header.implement(quote!(__dlpack::Adopt<__S>), quote! {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn adopt(__source: &mut __dlpack::Incoming<__S>, __fill: __dlpack::Fill) -> __dlpack::Result<Self> {
                #adopt
            }
            #give_back
        });
        let imports = header.implement(
            quote!(__dlpack::FromDlpack<__S>),
            quote! {
                const __SIGNATURE: &'static __dlpack::Signature = #own;
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn from_dlpack(__source: __S) -> __dlpack::Imported<Self, __S> {
                    __dlpack::from_dlpack(__source, #name, #own, <Self as __dlpack::Adopt<__S>>::adopt)
                }
            },
        );
        quote!(#importable #adopts #copies #imports #python)
    }

    /// The body `import` of a method of `the_trait`, followed by the type's `check`.
    fn with_check(&self, import: TokenStream, the_trait: TokenStream) -> TokenStream {
        let (Some(check), own) = (self.check(), own_signature()) else { return import };
        quote! {
            let __give_back = <Self as #the_trait>::give_back;
            __source.checked::<Self>(#own, |__source| { #import }, #check, __give_back)
        }
    }

    /// Lets an enum be a `data, copy` field, if each of its variants can be.
    fn copy_variants(&self, header: &Header) -> Option<TokenStream> {
        self.model.variants().filter(|_| self.valid && self.raw().is_none())?;
        let (the_trait, variants) = (quote!(__dlpack::CopyIn<__S>), self.variants());
        let types = variants.iter().map(|variant| self.checked(variant.ty));
        let body = self.with_check(self.first_fitting(&quote!(copy_variant)), the_trait.clone());
        let header = header.and(quote!(#(#types: #the_trait,)*)).with_source();
        Some(header.implement(the_trait, quote! {
            fn copy_in(__source: &mut __dlpack::Incoming<__S>, __fill: __dlpack::Fill) -> __dlpack::Result<Self> {
                #body
            }
        }))
    }

    fn fields(&self, data: &Field) -> Parts {
        let (model, own) = (self.model, own_signature());
        let (ty, member) = (self.checked(data.ty()), &data.member);
        let (the_trait, take, fill) = match self.copies() {
            true if self.casts() => (quote!(__dlpack::CopyIn<__S>), quote!(copy_in), quote!(CAST)),
            true => (quote!(__dlpack::CopyIn<__S>), quote!(copy_in), quote!(COPY)),
            false => (quote!(__dlpack::Adopt<__S>), quote!(adopt), quote!(SHARE)),
        };
        let (mut metadata, mut others) = (TokenStream::new(), TokenStream::new());
        for (index, field) in model.fields.iter().enumerate() {
            let member = &field.member;
            if let Some(value) = self.planned(index, field).map(or_return) {
                metadata.extend(quote!(#member: #value,));
            } else if !field.options.plays(Role::Data) {
                let value = default_value(field.ty(), field.options.default_expression());
                others.extend(quote!(#member: #value,));
            }
        }
        let (inferred, defaults) = (self.inferred_bounds(), default_bounds(model));
        let (slots, may_adopt) = (model.names().len(), self.may_adopt(data));
        let plan = or_return(quote!(__source.check(#own, __dlpack::Fill::#fill, __names)));
        let memory = or_return(quote!(<#ty as #the_trait>::#take(__source, __fill)));
        Parts {
            bounds: quote!(#inferred #defaults),
            source_bounds: quote!(#ty: #the_trait,),
            // The fields are evaluated as written, and nothing can fail once the memory is taken.
            adopt: quote! {
                #may_adopt
                let __names = &mut [__dlpack::None; #slots];
                let __plan = #plan;
                let __fill = __plan.fill();
                __dlpack::Ok(Self {
                    #metadata
                    #member: #memory,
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

    /// Refuses generic data, such as `Vec<T>`, that needs `copy` whatever its parameters are. This
    /// serves the bounds that `generic_data` has no stand-in for.
    fn may_adopt(&self, data: &Field) -> Option<TokenStream> {
        let (ty, at) = (self.checked(data.ty()), Ends::of(data.ty()));
        let name = quote_spanned!(at.last=> MUST_ADOPT);
        let answer = quote_spanned!(at.first=> __dlpack::Probe::<#ty>::#name);
        let check = at.call(quote!(Adopt::<__dlpack::ManagedTensor>::is_required), answer);
        (self.model.is_generic(data.ty()) && !self.copies()).then(|| quote!(#check;))
    }

    /// The call that gives a metadata field's value.
    fn planned(&self, index: usize, field: &Field) -> Option<TokenStream> {
        let (ty, name) = (self.checked(field.ty()), field.label());
        let converted = |method, source| {
            let reason = reason(&ty, quote!(TryFrom<__dlpack::#source>));
            quote!(__plan.#method::<#ty>(#name, #reason))
        };
        Some(match field.options.role.as_ref().map(|role| role.value) {
            Some(Role::Data) => return None,
            Some(Role::Shape) => quote!(__plan.shape::<#ty>(#name)),
            Some(Role::Strides) => quote!(__plan.strides::<#ty>(#name)),
            Some(Role::Offset) => quote!(__plan.offset::<#ty>(#name)),
            Some(Role::Device) => converted(quote!(device), quote!(Device)),
            Some(Role::Dtype) => converted(quote!(dtype), quote!(DataType)),
            None if self.model.rest_field() == Some(index) => quote!(__plan.rest::<#ty>(#name)),
            None => {
                let slot = self.model.slot(index)?;
                quote!(__plan.named::<#ty>(#slot, #name))
            }
        })
    }

    /// `from = raw` or `try_from = raw`.
    fn through(&self, raw: &Type) -> Parts {
        let (model, own, ty) = (self.model, own_signature(), self.checked(raw));
        let at = Ends::of(raw);
        let this = quote_spanned!(at.first=> Self);
        let whole = quote!(__dlpack::adopt_whole::<#ty, __S>(__source, #own)?);
        let (bound, adopt) = if model.options.has(TypeKey::TryFrom) {
            let convert = quote_spanned!(at.first=> <#this as __dlpack::TryFrom<#raw>>::try_from);
            let text = quote_spanned!(at.first=> __dlpack::ToString::to_string);
            let converted = at.call(quote!(converted), quote!(#convert(#whole), #text));
            (
                quote!(Self: __dlpack::TryFrom<#raw, Error: __dlpack::Display>,),
                quote!(__source.revocable(#own, |__source| #converted)),
            )
        } else {
            let convert = quote_spanned!(at.first=> <#this as __dlpack::From<#raw>>::from);
            (quote!(Self: __dlpack::From<#raw>,), quote!(__dlpack::Ok(#convert(#whole))))
        };
        let (importable, bound) =
            (self.inferred_bounds(), model.is_generic(quote!(Self)).then_some(bound));
        Parts {
            bounds: quote!(#importable #bound),
            source_bounds: quote!(#ty: __dlpack::Adopt<__S>,),
            adopt,
            give_back: None,
        }
    }

    fn first_variant(&self) -> Parts {
        let variants = self.variants();
        let types = variants.iter().map(|variant| self.checked(variant.ty));
        Parts {
            bounds: self.inferred_bounds(),
            source_bounds: quote!(#(#types: __dlpack::Adopt<__S>,)*),
            adopt: self.first_fitting(&quote!(adopt_variant)),
            give_back: None,
        }
    }
}

/// The bounds that the generic fields with a plain `default` need.
pub fn default_bounds(model: &Model) -> TokenStream {
    let plain = |field: &&Field| field.options.default.as_ref().is_some_and(|d| d.value.is_none());
    let fields = model.fields.iter().filter(plain);
    let bounds = fields.map(|field| model.bound(field.ty(), quote!(__dlpack::Default)));
    quote!(#(#bounds)*)
}
