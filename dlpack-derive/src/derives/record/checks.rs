//! The rules that depend on types, as calls of the runtime's `const fn`s at the user's tokens.

use super::Job;
use super::model::{Entry, Role};
use crate::derives::expand::{Checks, can_copy, declare, probes};
use crate::derives::shared_lists::{SharedList, Size};
use crate::derives::syntax::{Ends, argument_of, constant};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

impl<'a> Job<'a> {
    /// The aliases through which the fields' types are named, so that a wrong type gives one error.
    pub(super) fn aliases(&self) -> TokenStream {
        let alias = |entry: &Entry| {
            Some(declare(&self.record.model, &self.alias(entry)?, self.type_checks(entry)?))
        };
        let aliases = self.entries().iter().map(alias);
        quote!(#(#aliases)*)
    }

    fn type_checks(&self, entry: &Entry) -> Option<TokenStream> {
        let (ty, at, imports) = (entry.inner, Ends::of(entry.inner), self.imports);
        let check = |name: TokenStream, traits| at.call(quote!(check::#name), probes(ty, traits));
        Some(match entry.role {
            Role::LeftOut => return None,
            Role::Size => check(quote!(record_size), quote!(INTEGER)),
            Role::Rest if imports => check(quote!(record_rest), quote!(FROM_INTEGERS)),
            Role::Rest => check(quote!(record_rest), quote!(INTEGERS)),
            Role::Nested => {
                let traits = probes(ty, quote!(EXPORTS_RECORD IMPORTS_RECORD));
                at.call(quote!(check::nested), quote!(#traits #imports))
            }
            Role::Member => self.member_checks(entry),
        })
    }

    fn member_checks(&self, member: &Entry) -> TokenStream {
        let (ty, at, name) = (member.inner, Ends::of(member.inner), member.label());
        let own = probes(ty, quote!(INTEGER STORAGE IMPORTABLE));
        let record =
            probes(argument_of("Vec", ty).unwrap_or(ty), quote!(EXPORTS_RECORD IMPORTS_RECORD));
        let is_tensor = at.call(quote!(check::member), quote!(#own #record #name));
        let crosses = match (&member.options.copy, self.imports) {
            (_, false) => at.call(quote!(check::member_exports), probes(ty, quote!(STORAGE SEND))),
            (None, true) => {
                at.call(quote!(check::member_adopts), probes(ty, quote!(IMPORTABLE ADOPTS COPIES)))
            }
            (Some(copy), true) => can_copy(ty, copy),
        };
        quote!(#is_tensor; #crosses)
    }

    /// A statement that fails if the record implements `Drop`. It is a matter of types, so it also
    /// judges a generic record, and rustc then says nothing of moving out of the fields.
    pub(super) fn has_no_drop(&self) -> TokenStream {
        let at = self.record.model.input.ident.span();
        quote_spanned!(at=> __dlpack::record::ComesApart::holds(&__dlpack::Probe::<Self>::DROPPING);)
    }

    pub(super) fn checks(&self) -> Checks<'a> {
        let mut checks = Checks::new(&self.record.model);
        if let Some(python) = &self.record.model.options.python {
            checks.add(Ends::of(python), quote!(has_python_feature), TokenStream::new());
        }
        for member in self.entries().iter().filter(|entry| entry.role == Role::Member) {
            let data = self.data_signature(member);
            if let Some(list) = &member.options.shape {
                self.list_suits(&list.value, &data, &mut checks);
            }
            if let Some(device) = &member.options.device {
                checks.lives_on(&data, &device.value);
            }
        }
        checks
    }

    fn list_suits(&self, list: &SharedList, data: &TokenStream, checks: &mut Checks) {
        let (record, at) = (self.record, Ends::of(&list.brackets));
        let is_plain = |value: &TokenStream| value.to_string().parse::<u32>().is_ok();
        for size in list.sizes() {
            match size {
                Size::Constant(value) if !is_plain(value) => {
                    checks.add(Ends::of(value), quote!(size), constant(value));
                }
                _ => {}
            }
        }
        let rest = list.sizes().find_map(|size| match size {
            Size::Rest(Some(name)) => record.field(name).map(|field| self.checked(field)),
            _ => None,
        });
        let rest =
            rest.map_or(quote!(__dlpack::None), |ty| quote!(<#ty as __dlpack::Integers>::LEN));
        let (axes, is_concrete) = (record.names.axes(list), !record.model.is_generic(data));
        checks.add(at, quote!(shape_list), quote!(#data, #axes, #rest, &[], true, #is_concrete));

        // For each entry, what an export does not know of it, if anything.
        let unknown = |size: &Size| match size {
            Size::Any | Size::Rest(None) => "_".into(),
            _ => {
                let name = size.names().into_iter().find(|name| record.field(name).is_none());
                name.map(ToString::to_string).unwrap_or_default()
            }
        };
        let unknown: Vec<String> = list.sizes().map(unknown).collect();
        let has_rest = list.sizes().any(|size| matches!(size, Size::Rest(_)));
        let open = unknown.iter().filter(|name| !name.is_empty()).count();
        if !self.imports && open > usize::from(!has_rest) {
            checks.add(at, quote!(infers_one_size), quote!(#data, #axes, &[#(#unknown),*]));
        }
    }
}
