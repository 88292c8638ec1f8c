//! `IntoDlpack`, `AsDlpack` and `AsDlpackMut`: read the metadata, then borrow the data once.

use super::builder::Builder;
use super::spec::fixed;
use super::{Header, Job};
use crate::derives::Derive;
use crate::derives::attributes::Role;
use crate::derives::model::{Field, Kind, List};
use crate::derives::syntax::{Ends, uses_question_mark};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

/// A statement that makes rustc evaluate the type's `Facts`, and so its generic checks.
fn run_checks() -> TokenStream {
    quote!(let _ = <Self as __dlpack::Storage>::FACTS;)
}

impl Job<'_> {
    pub(super) fn export(
        &self,
        generic_checks: &TokenStream,
        builder: Option<&Builder>,
    ) -> TokenStream {
        let (model, name) = (self.model, self.model.name());
        let header = match self.valid {
            true => Header::bounded(model, self.inferred_bounds()),
            false => Header::new(model),
        };
        let describes = self.valid && model.variants().is_none();
        let constants = describes.then(|| header.inherent(self.constants()));
        let (spec, data) = (self.private("SPEC"), self.data_facts());
        let facts = match describes {
            true => self.own_facts(generic_checks, quote!(#data.within(&Self::#spec))),
            false => self.own_facts(generic_checks, quote!(__dlpack::Facts::UNKNOWN)),
        };
        let outermost = quote!(&__dlpack::Description::NONE);

        if self.derive == Derive::AsDlpackMut {
            // `Storage` may be absent, or come from a derive beside this one.
            let lend_mut = self.private("lend_mut");
            let method = header.inherent(self.lend(&lend_mut, true));
            let view = header.implement(
                quote!(__dlpack::AsDlpackMut),
                quote! {
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    fn as_dlpack_mut(&mut self) -> __dlpack::Result<__dlpack::TensorViewMut<'_>> {
                        let _ = const #facts;
                        __dlpack::as_dlpack_mut(Self::#lend_mut(self, #outermost), #name)
                    }
                },
            );
            return quote!(#constants #method #view);
        }

        let (storage, checked) = (self.storage(&header, &facts), run_checks());
        let view = (self.can_lend_shared() || self.derive == Derive::AsDlpack).then(|| {
            header.implement(
                quote!(__dlpack::AsDlpack),
                quote! {
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    fn as_dlpack(&self) -> __dlpack::Result<__dlpack::TensorView<'_>> {
                        #checked
                        __dlpack::as_dlpack(__dlpack::Storage::lend(self, #outermost), #name)
                    }
                },
            )
        });
        let owned = (self.derive == Derive::IntoDlpack).then(|| self.owned_export(&header));
        let builder = builder.map(|builder| builder.impls(&header, &self.verify()));
        quote!(#constants #storage #view #owned #builder)
    }

    fn can_lend_shared(&self) -> bool {
        self.model.options.data.is_some() || self.model.options.data_mut.is_none()
    }

    fn storage(&self, header: &Header, facts: &TokenStream) -> TokenStream {
        let method = |name, mutable| self.lend(&Ident::new(name, Span::call_site()), mutable);
        let options = &self.model.options;
        let lend = method("lend", false);
        let lend_mut = (options.data.is_none() || options.data_mut.is_some())
            .then(|| method("lend_mut", true));
        header.implement(
            quote!(__dlpack::Storage),
            quote! {
                const FACTS: __dlpack::Facts = #facts;
                #lend
                #lend_mut
            },
        )
    }

    fn owned_export(&self, header: &Header) -> TokenStream {
        let (name, checked) = (self.model.name(), run_checks());
        // The `for` keeps rustc from judging the bound here: a check has a better message.
        let header = header.and(quote!(for<'__any> Self: __dlpack::Send + 'static,));
        let python = self.python(&header, quote!(impl_into_py));
        let implementation = header.implement(quote!(__dlpack::IntoDlpack), quote! {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn into_dlpack(self) -> __dlpack::Exported<Self> {
                #checked
                __dlpack::into_dlpack(self, __dlpack::None, #name)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn __into_dlpack_with(self, __overrides: &__dlpack::Overrides) -> __dlpack::Exported<Self> {
                #checked
                __dlpack::into_dlpack(self, __dlpack::Some(__overrides), #name)
            }
        });
        quote!(#implementation #python)
    }

    /// The end of a builder's `build()`.
    fn verify(&self) -> TokenStream {
        let name = self.model.name();
        let check = self.check().unwrap_or_else(|| quote!(|_| __dlpack::Ok(())));
        let (checked, shared) = (run_checks(), self.can_lend_shared());
        quote!(#checked __dlpack::build(__value, #name, #shared, #check))
    }

    /// A method with the signature of `Storage::lend` or `lend_mut`.
    fn lend(&self, name: &Ident, mutable: bool) -> TokenStream {
        let method = &Ident::new(if mutable { "lend_mut" } else { "lend" }, Span::call_site());
        let body = if !self.valid || !(mutable || self.can_lend_shared()) {
            quote!(__dlpack::Err(__dlpack::needs_exclusive_borrow()))
        } else if self.model.variants().is_some() {
            self.lend_variant(method)
        } else {
            let (description, loan) = (self.describe(), self.borrow_data(method, mutable));
            quote!(#description __outer.constrain(#loan?))
        };
        let (this, mutable) = (self.receiver(), mutable.then(|| quote!(mut)));
        quote! {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn #name<'__loan>(&'__loan #mutable #this, __outer: &__dlpack::Description<'_>)
                -> __dlpack::Result<__dlpack::Loan<'__loan>> { #body }
        }
    }

    fn borrow_data(&self, method: &Ident, mutable: bool) -> TokenStream {
        let (this, options) = (self.receiver(), &self.model.options);
        if let Some(Field { syntax, member, .. }) = self.model.field(Role::Data) {
            let (ty, mutable) = (self.judged(&syntax.ty), mutable.then(|| quote!(mut)));
            let data = quote!(&#mutable #this.#member);
            return quote!(<#ty as __dlpack::Storage>::#method(#data, &__description));
        }
        let (data, region) = match mutable {
            true => (&options.data_mut, "Region::exclusive"),
            false => (&options.data, "Region::shared"),
        };
        let Some(expression) = data.as_ref().map(|data| &data.value) else { return quote!() };
        let region = Ends::of(expression).call(region, self.slice("self", expression, mutable));
        let region = match uses_question_mark(expression) {
            // The closure takes the whole borrow, so that what it returns may outlive it.
            true => quote!(__dlpack::attempt(move || __dlpack::Ok(#region))?),
            false => region,
        };
        quote!(__description.lay_out(#region))
    }

    /// Statements that read the metadata into `__description`, which borrows nothing from `self`.
    fn describe(&self) -> TokenStream {
        let model = self.model;
        let (mut statements, mut fields) = (TokenStream::new(), TokenStream::new());
        let roles =
            [(Role::Shape, "shape", &model.shape), (Role::Strides, "strides", &model.strides)];
        for (role, name, list) in roles {
            let ident = |prefix| Ident::new(&format!("{prefix}{name}"), Span::call_site());
            if let Some(values) = self.read_role(role, "Integers::read") {
                let (field, variable) = (ident(""), ident("__"));
                statements.extend(quote!(let #variable = #values;));
                fields.extend(quote!(#field: __dlpack::Some(__dlpack::AsRef::as_ref(&#variable)),));
            }
            if let Some(list) = list {
                let (field, values) = (ident("listed_"), self.read_list(list));
                fields.extend(quote!(#field: &[#(#values),*],));
            }
        }
        let scalars = [
            (quote!(offset), self.read_role(Role::Offset, "integer")),
            (quote!(dtype), self.read_role(Role::Dtype, "dtype_of")),
            (quote!(device), self.read_role(Role::Device, "device_of")),
        ];
        for (field, value) in scalars {
            fields.extend(value.map(|value| quote!(#field: __dlpack::Some(#value),)));
        }
        let spec = self.private("SPEC");
        quote! {
            #statements
            let __description = __dlpack::Description { #fields ..__outer.inner(&Self::#spec) };
        }
    }

    fn read_list(&self, list: &List) -> Vec<TokenStream> {
        let values = list.entries.iter().map(|entry| match entry.kind {
            Kind::Any | Kind::Mistake => quote!(0),
            Kind::Constant => fixed(entry),
            Kind::Field(index) => self.read_field(&self.model.fields[index], "integer"),
            Kind::Computed => self.read_expression(&entry.tokens, "integer"),
        });
        values.collect()
    }

    /// Reads the field or the expression of a role with the runtime's function `reader`.
    fn read_role(&self, role: Role, reader: &str) -> Option<TokenStream> {
        match self.model.field(role) {
            Some(field) => Some(self.read_field(field, reader)),
            None => Some(self.read_expression(self.model.expression(role)?.1, reader)),
        }
    }

    fn read_field(&self, field: &Field, reader: &str) -> TokenStream {
        let (this, member, name) = (self.receiver(), &field.member, field.label());
        let (ty, arguments) = (self.judged(field.ty()), quote!((&#this.#member, #name)));
        let ident = |name| Ident::new(name, Span::call_site());
        match reader.split_once("::").map(|(the_trait, method)| (ident(the_trait), ident(method))) {
            Some((the_trait, method)) => quote!(<#ty as __dlpack::#the_trait>::#method #arguments?),
            None => {
                let function = ident(reader);
                quote!(__dlpack::#function::<#ty> #arguments?)
            }
        }
    }

    fn read_expression(&self, expression: &TokenStream, reader: &str) -> TokenStream {
        let (at, text) = (Ends::of(expression), expression.to_string());
        let value = at.borrow(self.over("self", expression));
        let read = at.call(reader, quote!(#value, #text));
        match uses_question_mark(expression) {
            true => quote!(__dlpack::attempt(|| __dlpack::Ok(#read))??),
            false => quote!(#read?),
        }
    }
}
