//! A function with its options read, and each parameter given its role.

use super::options::{FunctionOptions, ParameterOptions};
use crate::derives::errors::Errors;
use crate::derives::shared_lists::{Names, SharedList};
use crate::derives::syntax::{argument_of, bare, is_named, mentions, rename_lifetimes};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{
    Attribute, FnArg, GenericArgument, LitStr, Pat, PatType, PathArguments, Signature, Type,
    TypeParam,
};

pub struct Model<'a> {
    pub attributes: &'a [Attribute],
    pub signature: &'a Signature,
    pub options: &'a FunctionOptions,
    pub is_method: bool,
    /// Without the receiver.
    pub parameters: Vec<Parameter<'a>>,
    pub names: Names,
}

pub struct Parameter<'a> {
    pub syntax: &'a PatType,
    pub name: &'a Ident,
    pub options: ParameterOptions,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A tensor that the caller passes, to be read or to be written in place.
    Input,
    Output,
    /// An input's list binds it, so the caller passes nothing.
    Size,
    /// Anything else, which the caller passes.
    Value,
}

impl<'a> Model<'a> {
    pub fn new(
        attributes: &'a [Attribute],
        signature: &'a Signature,
        options: &'a FunctionOptions,
        is_method: bool,
        errors: &mut Errors,
    ) -> Self {
        let parameter = |input: &'a FnArg| {
            let FnArg::Typed(syntax) = input else { return None };
            let options = ParameterOptions::read(&syntax.attrs, errors);
            let Pat::Ident(pattern) = &*syntax.pat else {
                errors.at(&syntax.pat, "callers pass arguments by name; give this parameter one, and take it apart in the body");
                return None;
            };
            Some(Parameter { syntax, name: &pattern.ident, options })
        };
        let parameters: Vec<_> = signature.inputs.iter().filter_map(parameter).collect();
        let mut names = Names::default();
        for list in parameters.iter().filter_map(|parameter| parameter.options.shape.as_ref()) {
            names.add(list);
        }
        Self { attributes, signature, options, is_method, parameters, names }
    }

    /// The name that callers use.
    pub fn name(&self) -> String {
        let given = self.options.name.as_ref().map(|name| name.value.value());
        let given = given.or_else(|| self.pyo3_name().filter(|_| self.options.is_python_alone()));
        given.unwrap_or_else(|| self.signature.ident.unraw().to_string())
    }

    /// The name in a `#[pyo3(name = "...")]`.
    pub fn pyo3_name(&self) -> Option<String> {
        let lists = self.attributes.iter().filter(|attribute| is_named(attribute, &["pyo3"]));
        let lists = lists.filter_map(|attribute| attribute.meta.require_list().ok());
        let mut tokens = lists.flat_map(|list| list.tokens.clone());
        tokens.find(|token| matches!(token, TokenTree::Ident(key) if key == "name"))?;
        syn::parse2::<LitStr>(tokens.nth(1)?.into()).ok().map(|name| name.value())
    }

    pub fn role(&self, parameter: &Parameter) -> Role {
        match (&parameter.options.shape, &parameter.options.output) {
            (Some(_), Some(_)) => Role::Output,
            (Some(_), None) => Role::Input,
            (None, _) if self.binders(parameter.name).next().is_some() => Role::Size,
            (None, _) => Role::Value,
        }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Parameter<'a>> {
        self.parameters.iter().filter(move |parameter| self.role(parameter) == role)
    }

    /// The inputs and then the outputs, each with its list.
    pub fn tensors(&self) -> impl Iterator<Item = (&Parameter<'a>, &SharedList)> {
        let tensors = self.with_role(Role::Input).chain(self.with_role(Role::Output));
        tensors.filter_map(|tensor| Some((tensor, tensor.options.shape.as_ref()?)))
    }

    /// The inputs whose lists bind `name`.
    pub fn binders(&self, name: &Ident) -> impl Iterator<Item = &Parameter<'a>> {
        self.parameters.iter().filter(move |parameter| {
            let ParameterOptions { shape, output, .. } = &parameter.options;
            output.is_none() && shape.as_ref().is_some_and(|list| list.binds(name))
        })
    }

    pub fn lost(&self) -> bool {
        self.options.lost || self.parameters.iter().any(|parameter| parameter.options.lost)
    }

    /// Each type parameter with its dtypes, which a rule makes sure that it has.
    pub fn type_parameters(&self) -> Vec<(&'a TypeParam, &'a [Type])> {
        let with_dtypes = |parameter: &'a TypeParam| {
            let list = self.options.dtypes.iter().find(|list| list.key == parameter.ident);
            (parameter, list.map_or(&[][..], |list| &list.value))
        };
        self.signature.generics.type_params().map(with_dtypes).collect()
    }

    /// For each instance, which of its dtypes each type parameter has. The last varies fastest.
    pub fn instances(&self) -> Vec<Vec<usize>> {
        self.type_parameters().iter().fold(vec![Vec::new()], |instances, (_, dtypes)| {
            let extend = |earlier: Vec<usize>| {
                (0..dtypes.len()).map(move |choice| [&earlier[..], &[choice]].concat())
            };
            instances.into_iter().flat_map(extend).collect()
        })
    }

    pub fn is_generic(&self, tokens: impl ToTokens) -> bool {
        let is_parameter =
            |word: &Ident| self.signature.generics.type_params().any(|known| known.ident == *word);
        mentions(&tokens.into_token_stream(), &is_parameter)
    }

    /// `ty` for use outside the function, where its lifetimes are left to be inferred.
    pub fn outside(&self, ty: impl ToTokens) -> TokenStream {
        rename_lifetimes(&self.signature.generics, ty.into_token_stream(), "_")
    }
}

impl Parameter<'_> {
    /// The name without `r#`.
    pub fn label(&self) -> String {
        self.name.unraw().to_string()
    }

    /// The variable that holds it in generated code. It hides no item, not even the function itself.
    pub fn variable(&self) -> Ident {
        let (label, span) = (self.label(), Span::mixed_site().located_at(self.name.span()));
        // PyO3 would show callers the `r#`, so only a keyword has it. `gen` is one in this crate's edition.
        let is_keyword = label == "gen" || syn::parse_str::<Ident>(&label).is_err();
        if is_keyword { Ident::new_raw(&label, span) } else { Ident::new(&label, span) }
    }

    pub fn is_optional(&self) -> bool {
        argument_of("Option", &self.syntax.ty).is_some()
    }

    /// The type, less any `Option` around it.
    pub fn ty(&self) -> &Type {
        bare(argument_of("Option", &self.syntax.ty).unwrap_or(&self.syntax.ty))
    }
}

/// The name that a path ends in, and its first type argument.
pub fn name_and_argument(ty: &Type) -> Option<(&Ident, Option<&Type>)> {
    let Type::Path(path) = bare(ty) else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return Some((&last.ident, None));
    };
    let first = arguments.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(bare(ty)),
        _ => None,
    });
    Some((&last.ident, first))
}
