//! The rules that tokens alone can decide, one function each. What depends on types is left to the
//! constants that `checks` emits.

use super::model::{Model, Parameter, Role, name_and_argument};
use super::options::FunctionOptions;
use crate::derives::errors::Errors;
use crate::derives::shared_lists::{Size, is_same};
use crate::derives::syntax::{bare, is_named, lifetimes, mentions};
use proc_macro2::Ident;
use quote::ToTokens;
use syn::{ItemImpl, ReceiverKind, Safety, Signature, Type};

pub fn check(model: &Model, errors: &mut Errors) {
    is_plain(model, errors);
    no_option_is_dropped(model, errors);
    for parameter in &model.parameters {
        borrows_for_the_call(parameter, errors);
    }
    if model.lost() {
        return;
    }
    type_parameters_have_dtypes(model, errors);
    let is_listed =
        model.parameters.iter().all(|parameter| tensors_have_lists(model, parameter, errors));
    if !is_listed {
        return;
    }
    let others = model.parameters.iter().filter(|parameter| parameter.options.shape.is_none());
    let others: Vec<_> = others.map(|parameter| parameter.name).collect();
    let mut misspelt = Errors::default();
    model.names.check(&others, "parameter", &mut misspelt);
    if misspelt.is_empty() {
        every_size_is_given(model, errors);
    }
    errors.append(misspelt);
    for parameter in &model.parameters {
        options_suit_the_role(model, parameter, errors);
    }
}

pub fn check_block(block: &ItemImpl, options: &FunctionOptions, errors: &mut Errors) {
    if !block.attrs.iter().any(|attribute| is_named(attribute, &["pymethods"])) {
        let message =
            "on an `impl` block, `#[dlpack_function]` goes above `#[pymethods]`; move it there";
        errors.at(block.impl_token, message);
    } else if options.python.is_none() && !options.lost {
        errors.at(
            block.impl_token,
            "only Python can call a method; write `#[dlpack_function(python)]`",
        );
    }
    if let Some(name) = &options.name {
        errors
            .at(&name.key, "a block has no one name; put `#[pyo3(name = \"...\")]` on the method");
    }
}

pub fn every_list_is_used(
    options: &FunctionOptions,
    signatures: &[&Signature],
    errors: &mut Errors,
) {
    let declared = || signatures.iter().flat_map(|signature| signature.generics.type_params());
    for list in options.dtypes.iter().filter(|list| declared().all(|known| known.ident != list.key))
    {
        let message =
            format!("there is no type parameter `{}`; declare it, or remove this list", list.key);
        errors.at(&list.key, message);
    }
}

fn is_plain(model: &Model, errors: &mut Errors) {
    let signature = model.signature;
    if let Some(word) = &signature.asyncness {
        errors.at(word, "the tensors are lent only until the call returns; remove `async`");
    }
    if let Safety::Unsafe(word) = &signature.safety {
        errors.at(
            word,
            "no caller can keep a safety contract; check it in the body, and remove `unsafe`",
        );
    }
    for parameter in signature.generics.const_params() {
        errors.at(parameter, "a caller cannot choose a constant; take the size as a parameter, and name it in a list");
    }
    match signature.receiver() {
        Some(receiver) if !matches!(receiver.kind, ReceiverKind::Reference(..)) => {
            errors.at(receiver, "Python keeps the object; take `&self` or `&mut self`");
        }
        None if model.is_method
            && !model.attributes.iter().any(|a| is_named(a, &["new", "staticmethod"])) =>
        {
            errors.at(
                &signature.ident,
                "this method has no `self`; take `&self`, or mark it `#[new]` or `#[staticmethod]`",
            );
        }
        _ => {}
    }
}

fn borrows_for_the_call(parameter: &Parameter, errors: &mut Errors) {
    if parameter.options.shape.is_none() && !matches!(parameter.ty(), Type::Reference(_)) {
        return;
    }
    let lifetimes = lifetimes(&parameter.ty().to_token_stream());
    if let Some(word) = lifetimes.iter().rfind(|name| *name == "static") {
        let message = "the caller lends this only for the call; remove `'static`, and copy what must outlive it";
        errors.at(word, message);
    }
}

fn type_parameters_have_dtypes(model: &Model, errors: &mut Errors) {
    for (parameter, dtypes) in model.type_parameters() {
        let name = &parameter.ident;
        let is_over = |(tensor, _): (&Parameter, _)| {
            mentions(&tensor.ty().to_token_stream(), &|word| word == name)
        };
        if dtypes.is_empty() {
            errors.at(name, format!("`{name}` needs its dtypes; add `{name} = [f32, f64]` to `#[dlpack_function(...)]`"));
        } else if dtypes.len() > 1
            && !model.tensors().any(is_over)
            && model.tensors().next().is_some()
        {
            errors.at(name, format!("no tensor has the dtype `{name}`, so nothing chooses it; write one type in its place"));
        }
    }
}

/// The entry gets only the `#[pyo3]` of the function itself.
fn no_option_is_dropped(model: &Model, errors: &mut Errors) {
    for attribute in model.attributes.iter().filter(|own| is_named(own, &["pyfunction"])) {
        if attribute.meta.require_list().is_ok() {
            errors.at(attribute, "these options would be ignored; write them in `#[pyo3(...)]`");
        }
    }
    let attributes = model.parameters.iter().flat_map(|parameter| &parameter.syntax.attrs);
    for attribute in attributes.filter(|attribute| is_named(attribute, &["pyo3"])) {
        errors.at(attribute, "`#[pyo3]` on a parameter would be ignored; remove it, and convert the value in the function");
    }
}

/// Returns whether the parameter passes.
fn tensors_have_lists(model: &Model, parameter: &Parameter, errors: &mut Errors) -> bool {
    let options = &parameter.options;
    if options.shape.is_some() {
        return true;
    }
    let name = parameter.label();
    let device = options.device.as_ref().map(|device| &device.key);
    let is_slice =
        matches!(parameter.ty(), Type::Reference(to) if matches!(bare(&to.elem), Type::Slice(_)));
    if let Some(key) = options.output.as_ref().or(options.copying()).or(device) {
        errors.at(
            key,
            format!("`{key}` is for a tensor; give `{name}` a list beside it, as in `shape = [n]`"),
        );
    } else if is_slice && model.role(parameter) == Role::Value {
        let message = format!(
            "a slice needs a shape; put `#[dlpack(shape = [_])]` on `{name}`, with an entry for each axis"
        );
        errors.at(parameter.ty(), message);
    } else {
        return true;
    }
    false
}

fn options_suit_the_role(model: &Model, parameter: &Parameter, errors: &mut Errors) {
    let (options, name, role) = (&parameter.options, parameter.name, model.role(parameter));
    let is_listed = model.names.slot(name).is_some();
    match (role, &options.default) {
        (Role::Input | Role::Output, _) if is_listed => {
            errors.at(name, format!("a list names `{name}` as a size, so it cannot be a tensor too; rename one of them"));
        }
        (Role::Input | Role::Output, Some(default)) => {
            errors.at(&default.key, "a tensor has no default; remove it, and for one that may be left out take an `Option`");
        }
        (Role::Size, Some(default)) => {
            errors.at(
                &default.key,
                format!(
                    "a tensor's shape gives `{name}`, so no caller passes it; remove `default`"
                ),
            );
        }
        (Role::Output, _) if parameter.is_optional() => {
            errors.at(&parameter.syntax.ty, "an output is always there; remove the `Option`");
        }
        (Role::Size, _) => size_is_as_optional_as_its_tensors(model, parameter, errors),
        (Role::Value, _) if model.is_generic(parameter.ty()) => {
            errors.at(parameter.ty(), "only tensors can depend on a type parameter; take an `f64` or an `i64`, and convert it");
        }
        (Role::Value, _) if is_listed && parameter.is_optional() => {
            errors.at(&parameter.syntax.ty, format!("a list needs `{name}` in every call; remove the `Option`, and give it a `default`"));
        }
        (Role::Value, _)
            if name_and_argument(parameter.ty()).is_some_and(|(own, _)| own == "Python") =>
        {
            errors.at(parameter.ty(), "the function runs with the GIL released; remove this parameter, and call `Python::attach` where you need it");
        }
        (Role::Input | Role::Output | Role::Value, _) => {}
    }
}

fn size_is_as_optional_as_its_tensors(model: &Model, size: &Parameter, errors: &mut Errors) {
    let (name, ty) = (size.name, size.ty().to_token_stream());
    if model.binders(name).all(Parameter::is_optional) && !size.is_optional() {
        let message =
            format!("only tensors that may be left out give `{name}`; make it an `Option<{ty}>`");
        errors.at(size.ty(), message);
    }
}

/// An output's sizes come from what every call has. A formula on an input needs its names from somewhere.
fn every_size_is_given(model: &Model, errors: &mut Errors) {
    let is_passed =
        |name: &Ident| model.with_role(Role::Value).any(|value| is_same(value.name, name));
    let mut reported: Vec<&Ident> = Vec::new();
    for (tensor, list) in model.tensors() {
        let is_output = model.role(tensor) == Role::Output;
        for (tokens, size) in &list.entries {
            if is_output && matches!(size, Size::Any | Size::Rest(None)) {
                let message = "nothing gives this size of the output; write a constant, or a name that an input's list or a parameter has";
                errors.at(tokens, message);
            }
            for name in size.names() {
                if is_passed(name) || reported.iter().any(|known| is_same(known, name)) {
                    continue;
                }
                let message = match model.binders(name).map(Parameter::is_optional).min() {
                    None if model.names.is_rest(name) => {
                        format!(
                            "nothing gives `..{name}`; name it in an input's list, or add a parameter `{name}: [usize; 2]`"
                        )
                    }
                    None => format!(
                        "nothing gives `{name}`; name it by itself in an input's list, or add a parameter `{name}: usize`"
                    ),
                    Some(true) if is_output => {
                        format!(
                            "only tensors that may be left out give `{name}`, so it cannot size an output; require one of them"
                        )
                    }
                    Some(_) => continue,
                };
                errors.at(name, message);
                reported.push(name);
            }
        }
    }
}
