//! The entry through which Python calls a function: a hidden PyO3 function or method.

use super::invoke::allowances;
use super::model::{Model, Parameter, Role, name_and_argument};
use crate::derives::syntax::{Ends, argument_of, bare, is_named};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Attribute, Lit, ReturnType, Type, Visibility};

/// PyO3 finds a function by a module of the same name. So the entry's module is imported under the name
/// of the user's function, which keeps that name as a value. Unless `valid`, the entry does nothing.
pub fn function(model: &Model, visibility: &Visibility, valid: bool) -> TokenStream {
    let (runtime, name) = (&model.options.runtime, &model.signature.ident);
    let (entry, definition) = definition(model, visibility, valid);
    let has_feature =
        Ends::of(&model.options.python).call(quote!(check::has_python_feature), quote!());
    quote! {
        const _: () = {
            use #runtime::__private as __dlpack;
            #has_feature
        };
        #runtime::__private::with_python! {
            #definition
            #[doc(hidden)]
            #[allow(unused_imports)]
            #visibility use #entry::{self as #name};
        }
    }
}

/// The name of the entry, and its definition.
pub fn definition(model: &Model, visibility: &Visibility, valid: bool) -> (Ident, TokenStream) {
    let (entry, pyo3) = (model.entry_name(), model.pyo3());
    let path = pyo3.to_string();
    let definition = match valid {
        true => model.entry(visibility),
        false => quote!(#visibility fn #entry() {}),
    };
    (entry, quote!(#[#pyo3::pyfunction(crate = #path)] #definition))
}

pub fn method(model: &Model) -> TokenStream {
    model.entry(&Visibility::Inherited)
}

impl Model<'_> {
    fn pyo3(&self) -> TokenStream {
        let runtime = &self.options.runtime;
        quote!(#runtime::__private::python::pyo3)
    }

    fn entry_name(&self) -> Ident {
        format_ident!("__dlpack_{}", self.signature.ident)
    }

    fn is_constructor(&self) -> bool {
        self.is_method && self.attributes.iter().any(|attribute| is_named(attribute, &["new"]))
    }

    fn entry(&self, visibility: &Visibility) -> TokenStream {
        let (pyo3, allow, name) = (self.pyo3(), allowances(), self.name());
        let entry = self.entry_name();
        let is_kept = |attribute: &&Attribute| {
            is_named(attribute, &["doc", "cfg", "pyo3", "new", "staticmethod"])
        };
        let kept: Vec<_> = self.attributes.iter().filter(is_kept).collect();
        let is_renamed = self.pyo3_name().is_some();
        let name = (!is_renamed && !self.is_constructor()).then(|| quote!(#[pyo3(name = #name)]));
        let has_doc = kept.iter().any(|attribute| is_named(attribute, &["doc"]));
        let help =
            has_doc.then(String::new).into_iter().chain(self.help()).map(|line| format!(" {line}"));

        let receiver = self.signature.receiver().into_iter();
        let parameters = self.passed().map(|parameter| self.declare(parameter));
        let constants =
            self.passed().filter(|value| self.is_constant(value)).map(Parameter::variable);
        let result = match self.is_constructor() {
            true => quote!(Self),
            false => quote!(#pyo3::Bound<'__py, #pyo3::PyAny>),
        };
        let ((signature, text), body) = (self.python_signature(), self.body());
        let has_text = kept.iter().any(|a| {
            is_named(a, &["pyo3"]) && a.to_token_stream().to_string().contains("text_signature")
        });
        let text = (!has_text && !self.is_method).then(|| quote!(#[pyo3(text_signature = #text)]));
        let objects =
            self.tensors().map(|(tensor, _)| match (tensor.variable(), self.role(tensor)) {
                (name, Role::Input) if !tensor.is_optional() => quote!(let #name = &*#name;),
                (name, _) => quote!(let #name = #name.as_deref();),
            });
        quote! {
            #(#kept)*
            #(#[doc = #help])*
            #[doc(hidden)]
            #name
            #[pyo3(signature = (#signature))]
            #text
            #allow
            #visibility fn #entry<'__py>(#(#receiver,)* __py: #pyo3::Python<'__py>, #(#parameters),*) -> #pyo3::PyResult<#result> {
                #(#objects)*
                #(let #constants = #constants.0;)*
                #body
            }
        }
    }

    /// What the caller passes, in order, and then the outputs, which it may pass.
    fn passed(&self) -> impl Iterator<Item = &Parameter<'_>> {
        let is_passed =
            |parameter: &&Parameter| matches!(self.role(parameter), Role::Input | Role::Value);
        self.parameters.iter().filter(is_passed).chain(self.with_role(Role::Output))
    }

    /// The outputs are keyword-only. So is a required argument after one that may be left out. It also
    /// gives the text for `help()`, as PyO3 cannot spell a default that is wrapped.
    fn python_signature(&self) -> (TokenStream, String) {
        let (runtime, mut text) = (&self.options.runtime, Vec::new());
        let (mut entries, mut has_default, mut has_star) = (TokenStream::new(), false, false);
        for parameter in self.passed() {
            let (name, is_output) = (parameter.variable(), self.role(parameter) == Role::Output);
            let default = match &parameter.options.default {
                Some(default) => Some(default.value.clone()),
                None => (is_output || parameter.is_optional()).then(|| quote!(None)),
            };
            if !has_star && (is_output || (has_default && default.is_none())) {
                entries.extend(quote!(*,));
                text.push("*".into());
                has_star = true;
            }
            has_default |= default.is_some();
            let shown = default.as_ref().map(|value| format!("={}", in_python(value)));
            text.push(parameter.label() + &shown.unwrap_or_default());
            entries.extend(match default {
                Some(value) if self.is_constant(parameter) => {
                    quote!(#name = #runtime::__private::python::jax::Constant(#value),)
                }
                Some(value) if self.keeps_its_object(parameter) => {
                    quote!(#name = #runtime::__private::python::Passed::by_default(#value),)
                }
                Some(value) => quote!(#name = #value,),
                None => quote!(#name,),
            });
        }
        (entries, format!("({})", text.join(", ")))
    }

    /// Whether a value may be an array or a record, whose framework the results may take.
    pub fn keeps_its_object(&self, parameter: &Parameter) -> bool {
        let plain = [
            "bool", "String", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32",
            "u64", "usize",
        ];
        let is_other = |(name, _): (&Ident, _)| plain.iter().all(|word| name != word);
        self.role(parameter) == Role::Value
            && self.names.slot(parameter.name).is_none()
            && name_and_argument(parameter.ty()).is_some_and(is_other)
    }

    fn declare(&self, parameter: &Parameter) -> TokenStream {
        let (name, runtime) = (parameter.variable(), &self.options.runtime);
        let (ty, object) = (self.outside(&parameter.syntax.ty), self.array_type(parameter));
        let ty = match self.role(parameter) {
            Role::Input if !parameter.is_optional() => object,
            Role::Input | Role::Output => quote!(::core::option::Option<#object>),
            _ if self.keeps_its_object(parameter) => {
                quote!(#runtime::__private::python::Passed<'__py, #ty>)
            }
            _ => ty,
        };
        let ty = match self.is_required_value(parameter) {
            true => quote!(#runtime::__private::python::Required<#ty>),
            false => ty,
        };
        match self.is_constant(parameter) {
            true => quote!(#name: #runtime::__private::python::jax::Constant<#ty>),
            false => quote!(#name: #ty),
        }
    }

    /// `torch_op` asks for a description by passing one object for every required argument.
    fn is_required_value(&self, parameter: &Parameter) -> bool {
        !self.is_method
            && self.role(parameter) == Role::Value
            && parameter.options.default.is_none()
            && !parameter.is_optional()
    }

    /// A closure that gives the passed values to a host that traces.
    pub fn scalars(&self) -> TokenStream {
        let scalars = self.with_role(Role::Value).map(|value| {
            let (name, label, scalar) = (value.variable(), value.label(), self.as_scalar(value));
            let field = self.keeps_its_object(value).then(|| quote!(.value));
            quote!(#scalar::write(#name #field, #label)?)
        });
        quote!(|| __dlpack::Ok(__dlpack::Vec::from([#(#scalars),*])))
    }

    /// What lets `torch_op` find the function, and what a refused call then gives, from its `__error`.
    fn for_torch(&self) -> (TokenStream, TokenStream) {
        if self.is_method {
            return (quote!(), quote!(__dlpack::Err(__error)));
        }
        let required = self.passed().filter(|value| self.is_required_value(value));
        let required = required.map(Parameter::variable);
        let scalars = self.scalars();
        let start = quote! {
            static __OPERATOR: __dlpack::python::Operator = __dlpack::python::Operator::new();
            #(let __dlpack::Some(#required) = #required.0 else {
                return __OPERATOR.describe(__py, __FUNCTION);
            };)*
        };
        (start, quote!(__OPERATOR.after_refusal(__py, __FUNCTION, &__tensors, #scalars, __error)))
    }

    fn body(&self) -> TokenStream {
        let object = |parameter: &Parameter| {
            let name = parameter.variable();
            match self.role(parameter) {
                Role::Input if !parameter.is_optional() => Some(quote!(__dlpack::Some(#name))),
                Role::Input | Role::Output => Some(quote!(#name)),
                _ => self.keeps_its_object(parameter).then(|| quote!(#name.object.as_ref())),
            }
        };
        let tensors = self.tensors().filter_map(|(tensor, _)| object(tensor));
        let objects = self.passed().filter_map(object);
        let values =
            self.passed().filter(|value| self.keeps_its_object(value)).map(Parameter::variable);
        let (finish, result) = match &self.signature.output {
            _ if self.is_constructor() => (quote!(__value), quote!(__dlpack::Ok(__value))),
            ReturnType::Type(_, ty) if self.with_role(Role::Output).next().is_none() => {
                let converted = self.convert(Some(ty), true);
                (
                    quote!(__dlpack::python::later(move |__py, __framework| #converted)),
                    quote!(__call.give(__value)),
                )
            }
            _ => (self.no_value(), quote!(__call.outputs())),
        };
        let (description, sizes, invocation) =
            (self.description(), self.passed_sizes(), self.invocation(&finish));
        let (start, refused) = self.for_torch();
        let tracer_arm = self.tracer_arm();
        quote! {
            #description
            #start
            let (__tensors, __objects) = ([#(#tensors),*], [#(#objects),*]);
            let __sizes = #sizes;
            let mut __room = __dlpack::Default::default();
            let mut __call = match __dlpack::python::PythonCall::new(__py, __FUNCTION, &__tensors, &__objects, &__sizes, &mut __room) {
                __dlpack::Ok(__call) => __call,
                #tracer_arm
                __dlpack::Err(__error) => return #refused,
            };
            #(let #values = #values.value;)*
            let __value = __call.run(move |mut __arguments| #invocation)?;
            #result
        }
    }

    /// Converts `__value`, whose type is spelt `ty`. Tuples and `Option`s are taken apart here, and
    /// rustc chooses for each part. The `outermost` type may be the `Result` around the value.
    fn convert(&self, ty: Option<&Type>, outermost: bool) -> TokenStream {
        let inside_result = ty
            .and_then(name_and_argument)
            .filter(|(name, _)| outermost && name.to_string().ends_with("Result"));
        if let Some((_, value)) = inside_result {
            return self.convert(value, false);
        }
        match (ty.map(bare), ty.and_then(|ty| argument_of("Option", ty).map(bare))) {
            (Some(Type::Tuple(tuple)), _) if !tuple.elems.is_empty() => {
                let parts = tuple.elems.iter().enumerate().map(|(index, ty)| {
                    let (index, converted) =
                        (syn::Index::from(index), self.convert(Some(ty), false));
                    quote!({ let __value = __value.#index; #converted }?)
                });
                quote!(__dlpack::python::tuple(__py, [#(#parts),*]))
            }
            (_, Some(inner)) => {
                let converted = self.convert(Some(inner), false);
                quote!(match __value {
                    __dlpack::Some(__value) => #converted,
                    __dlpack::None => __dlpack::Returned(()).into_object(__py, __framework),
                })
            }
            _ => {
                let at = ty.map_or(self.result_place(), Ends::of);
                quote_spanned!(at.first=> __dlpack::Returned(__value).into_object(__py, __framework))
            }
        }
    }
}

/// A default as Python spells it, if it is a plain literal.
fn in_python(value: &TokenStream) -> String {
    match syn::parse2(value.clone()) {
        Ok(Lit::Int(number)) => number.base10_digits().into(),
        Ok(Lit::Float(number)) => number.base10_digits().into(),
        Ok(Lit::Bool(flag)) => if flag.value { "True" } else { "False" }.into(),
        // Python reads a signature as ASCII.
        Ok(Lit::Str(text)) if text.value().bytes().all(|byte| (b' '..=b'~').contains(&byte)) => {
            format!("{:?}", text.value())
        }
        _ if value.to_string() == "None" => "None".into(),
        _ => "...".into(),
    }
}
