//! `IntoDlpack`, `AsDlpack` and `AsDlpackMut`: read the metadata, then borrow the data once.

use super::builder::Builder;
use super::expressions::{of_elements, value_or};
use super::{Header, Job, or_return, reason};
use crate::derives::Derive;
use crate::derives::attributes::Role;
use crate::derives::model::{Entry, Field, Kind};
use crate::derives::syntax::{Ends, uses_question_mark};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

/// What a field or an expression is read as.
#[derive(Clone, Copy)]
enum Reader {
    Integer,
    Integers,
    Dtype,
    Device,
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
        let constant = self.data_constant().map(|constant| header.inherent(constant));
        let signature = self.signature(generic_checks);
        let outermost = quote!(&__dlpack::Metadata::NONE);

        if self.derive == Derive::AsDlpackMut {
            // `Storage` may be absent, or come from a derive beside this one.
            let (own, lend_mut) = (self.private("SIGNATURE"), self.private("lend_mut"));
            let method = self.lend(&lend_mut, true, &quote!(Self::#own));
            let method = header.inherent(quote! {
                const #own: &'static __dlpack::Signature = #signature;
                #method
            });
            let view = header.implement(
                quote!(__dlpack::AsDlpackMut),
                quote! {
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    fn as_dlpack_mut(&mut self) -> __dlpack::Result<__dlpack::TensorViewMut<'_>> {
                        let _ = Self::#own;
                        __dlpack::as_dlpack_mut(Self::#lend_mut(self, #outermost), #name)
                    }
                },
            );
            return quote!(#constant #method #view);
        }

        let (storage, checked) = (self.storage(&header, &signature), self.run_checks());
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
        quote!(#constant #storage #view #owned #builder)
    }

    /// A statement that makes rustc evaluate the type's signature, and so its generic checks. Any
    /// other type has none, and the evaluation would only cost build time.
    fn run_checks(&self) -> Option<TokenStream> {
        let is_generic = self.model.is_generic(quote!(Self));
        is_generic.then(|| quote!(let _ = <Self as __dlpack::Storage>::SIGNATURE;))
    }

    fn can_lend_shared(&self) -> bool {
        self.model.options.data.is_some() || self.model.options.data_mut.is_none()
    }

    fn storage(&self, header: &Header, signature: &TokenStream) -> TokenStream {
        let own = &quote!(<Self as __dlpack::Storage>::SIGNATURE);
        let options = &self.model.options;
        let lend = self.lend(&quote!(lend), false, own);
        let lend_mut = (options.data.is_none() || options.data_mut.is_some())
            .then(|| self.lend(&quote!(lend_mut), true, own));
        header.implement(
            quote!(__dlpack::Storage),
            quote! {
                const SIGNATURE: &'static __dlpack::Signature = #signature;
                #lend
                #lend_mut
            },
        )
    }

    fn owned_export(&self, header: &Header) -> TokenStream {
        let (name, checked) = (self.model.name(), self.run_checks());
        // The `for` keeps rustc from judging the bound here: a check has a better message.
        let header = header.and(quote!(for<'__any> Self: __dlpack::Send + 'static,));
        let python = self.python(&header, quote!(impl_into_py));
        let implementation = header.implement(quote!(__dlpack::IntoDlpack), quote! {
            const __SIGNATURE: &'static __dlpack::Signature = __dlpack::storage_signature::<Self>();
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
        let (checked, shared) = (self.run_checks(), self.can_lend_shared());
        quote!(#checked __dlpack::build(__value, #name, #shared, #check))
    }

    /// A method like `Storage::lend` or `lend_mut`, for the type whose signature is `own`.
    fn lend(&self, name: &dyn ToTokens, mutable: bool, own: &TokenStream) -> TokenStream {
        let method = &if mutable { quote!(lend_mut) } else { quote!(lend) };
        let body = if !self.valid || !(mutable || self.can_lend_shared()) {
            quote!(__dlpack::Err(__dlpack::needs_exclusive_borrow()))
        } else if self.model.variants().is_some() {
            self.lend_variant(method, own)
        } else {
            let (metadata, loan) = (self.metadata(own), self.borrow_data(method, mutable));
            quote!(#metadata __dlpack::constrain(__outer, #loan))
        };
        let (this, mutable) = (self.receiver(), mutable.then(|| quote!(mut)));
        quote! {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn #name<'__loan>(&'__loan #mutable #this, __outer: &__dlpack::Metadata<'_>)
                -> __dlpack::Result<__dlpack::Loan<'__loan>> { #body }
        }
    }

    fn borrow_data(&self, method: &TokenStream, mutable: bool) -> TokenStream {
        let (this, options) = (self.receiver(), &self.model.options);
        if let Some(Field { syntax, member, .. }) = self.model.field(Role::Data) {
            let (ty, mutable) = (self.checked(&syntax.ty), mutable.then(|| quote!(mut)));
            let data = quote!(&#mutable #this.#member);
            return quote!(<#ty as __dlpack::Storage>::#method(#data, &__metadata));
        }
        if options.has_device_data() {
            let region = self.device_region(mutable);
            return quote!(__metadata.lay_out(#region));
        }
        let (data, region) = match mutable {
            true => (&options.data_mut, quote!(exclusive)),
            false => (&options.data, quote!(shared)),
        };
        let Some(expression) = data.as_ref().map(|data| &data.value) else { return quote!() };
        let borrow = if mutable { quote!(&mut) } else { quote!(&) };
        let region = of_elements(
            Ends::of(expression),
            quote!(#[inline] fn),
            quote!(<T: __dlpack::Element>(__slice: #borrow [T]) -> __dlpack::Region<'_> {
                __dlpack::Region::#region(__slice)
            }),
            self.slice("self", expression, mutable),
        );
        let region = match uses_question_mark(expression) {
            // The closure takes the whole borrow, so that what it returns may outlive it.
            true => quote!(__dlpack::attempt(move || __dlpack::Ok(#region))?),
            false => region,
        };
        quote!(__metadata.lay_out(#region))
    }

    /// Statements that read the metadata into `__metadata`, which borrows nothing from `self`.
    fn metadata(&self, signature: &TokenStream) -> TokenStream {
        let (mut statements, mut fields) = (TokenStream::new(), TokenStream::new());
        let mut sequence = |field: TokenStream, values: Option<TokenStream>| {
            let Some(values) = values else { return };
            let variable = format_ident!("__{}", field.to_string());
            statements.extend(quote!(let #variable = #values;));
            fields.extend(quote!(#field: __dlpack::Some(__dlpack::AsRef::as_ref(&#variable)),));
        };
        let rest = self.model.rest().filter(|rest| rest.kind != Kind::Any);
        sequence(quote!(rest), rest.map(|rest| self.read_entry(rest, Reader::Integers)));
        sequence(quote!(shape), self.read_role(Role::Shape, Reader::Integers));
        sequence(quote!(strides), self.read_role(Role::Strides, Reader::Integers));
        let names = self.model.names();
        if !names.is_empty() {
            let values = names.iter().map(|entry| self.read_entry(entry, Reader::Integer));
            fields.extend(quote!(names: &[#(__dlpack::Some(#values)),*],));
        }
        let mut scalar = |field: TokenStream, value: Option<TokenStream>| {
            let Some(value) = value else { return };
            fields.extend(quote!(#field: __dlpack::Some(#value),));
        };
        scalar(quote!(offset), self.read_role(Role::Offset, Reader::Integer));
        scalar(quote!(dtype), self.read_role(Role::Dtype, Reader::Dtype));
        scalar(quote!(device), self.read_role(Role::Device, Reader::Device));
        quote! {
            #statements
            let __metadata = __dlpack::Metadata { #fields ..__outer.inner(#signature) };
        }
    }

    fn read_entry(&self, entry: &Entry, reader: Reader) -> TokenStream {
        match entry.kind {
            Kind::Field(index) => self.read_field(&self.model.fields[index], reader),
            _ => self.read_expression(&entry.tokens, reader),
        }
    }

    /// Reads the field or the expression of a role.
    fn read_role(&self, role: Role, reader: Reader) -> Option<TokenStream> {
        match (self.model.field(role), self.model.type_as_dtype()) {
            (Some(field), _) => Some(self.read_field(field, reader)),
            // A check refuses the fallback.
            (None, Some(name)) if role == Role::Dtype => {
                let value =
                    value_or(&name, quote!(__dlpack::DataType), quote!(__dlpack::DataType::U8));
                Some(self.read_expression(&value, reader))
            }
            (None, _) => Some(self.read_expression(self.model.expression(role)?.1, reader)),
        }
    }

    fn read_field(&self, field: &Field, reader: Reader) -> TokenStream {
        let (this, member, name) = (self.receiver(), &field.member, field.label());
        let ty = self.checked(field.ty());
        let failure = |target| Some(reason(&ty, quote!(TryInto<__dlpack::#target>)));
        let (function, reason) = match reader {
            Reader::Integer => (quote!(integer), None),
            Reader::Integers => (quote!(integers), None),
            Reader::Dtype => (quote!(dtype_of), failure(quote!(DataType))),
            Reader::Device => (quote!(device_of), failure(quote!(Device))),
        };
        or_return(quote!(__dlpack::#function::<#ty>(&#this.#member, #name, #reason)))
    }

    fn read_expression(&self, expression: &TokenStream, reader: Reader) -> TokenStream {
        let (at, text) = (Ends::of(expression), expression.to_string());
        let value = at.borrow(self.over("self", expression));
        let reason = || Some(quote!(|__error| __dlpack::Probe::of(__error).text(__error)));
        // An unmet bound of a function would name that function, which is hidden.
        let (function, reason) = match reader {
            Reader::Integer => (quote!(Integer::read), None),
            Reader::Integers => (quote!(Integers::read), None),
            Reader::Dtype => (quote!(dtype_of), reason()),
            Reader::Device => (quote!(device_of), reason()),
        };
        let read = at.call(function, quote!(#value, #text, #reason));
        match uses_question_mark(expression) {
            true => quote!(__dlpack::attempt(|| __dlpack::Ok(#read))??),
            false => quote!(#read?),
        }
    }
}
