//! `#[dlpack_methods]`: appends the DLPack protocol to a `#[pymethods]` block.
//!
//! The block is handled as tokens, so the user's methods pass through unparsed.

use crate::derives::attributes::{Options, keys};
use crate::derives::errors::Errors;
use crate::derives::syntax::is_named;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Path, Result, Token, parse_quote};

keys! {
    pub enum MethodsKey {
        Crate = "crate" => "crate = my_dlpack",
    }
}

/// On a mistake the block is still emitted, so that no second error follows from its absence.
pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let runtime = runtime_path(options, &mut errors);
    if !errors.is_empty() {
        return quote!(#errors #item);
    }
    extend(&runtime, item.clone()).unwrap_or_else(|error| {
        let error = error.into_compile_error();
        quote!(#error #item)
    })
}

fn extend(runtime: &Path, item: TokenStream) -> Result<TokenStream> {
    let (attributes, mut header, body) = split_block.parse2(item)?;

    let mut methods = body.stream();
    methods.extend(protocol(runtime));
    let mut extended = Group::new(Delimiter::Brace, methods);
    extended.set_span(body.span());
    header.push(extended.into());
    Ok(quote!(#(#attributes)* #(#header)*))
}

fn runtime_path(list: TokenStream, errors: &mut Errors) -> Path {
    let mut runtime = parse_quote!(::dlpack_runtime);
    let mut options = Options::default();
    options.add(list, errors);
    let unknown = |_: &str| "the only option of `#[dlpack_methods]` is `crate = path`".into();
    options.read(errors, unknown, |key, option, errors| {
        match key {
            MethodsKey::Crate => runtime = option.parsed(errors)?.value,
        }
        Some(())
    });
    runtime
}

/// Splits `#[pymethods] impl Class { .. }` into its attributes, its header and its body.
fn split_block(input: ParseStream<'_>) -> Result<(Vec<Attribute>, Vec<TokenTree>, Group)> {
    let attributes = input.call(Attribute::parse_outer)?;
    let is_pymethods = |attribute| is_named(attribute, &["pymethods"]);
    let is_block = input.peek(Token![impl]) && attributes.iter().any(is_pymethods);
    let mut header = Vec::from_iter(input.parse::<TokenStream>()?);
    match header.pop() {
        Some(TokenTree::Group(body)) if is_block => Ok((attributes, header, body)),
        _ => Err(Error::new(
            Span::call_site(),
            "write `#[dlpack_methods]` above the `#[pymethods]` attribute of an `impl` block",
        )),
    }
}

fn protocol(runtime: &Path) -> TokenStream {
    let support = quote!(#runtime::__private::python);
    let pyo3 = quote!(#support::pyo3);
    let option = quote!(::core::option::Option);
    quote! {
        /// Exports the data as a read-only DLPack capsule.
        #[pyo3(signature = (*, stream = None, max_version = None, dl_device = None, copy = None))]
        fn __dlpack__<'py>(
            slf: &#pyo3::Bound<'py, Self>,
            stream: #option<&#pyo3::Bound<'py, #pyo3::PyAny>>,
            max_version: #option<(i64, i64)>,
            dl_device: #option<(i32, i32)>,
            copy: #option<bool>,
        ) -> #pyo3::PyResult<#pyo3::Bound<'py, #pyo3::PyAny>> {
            #support::class_dlpack(slf, stream, max_version, dl_device, copy)
        }

        /// The DLPack device type and device index of the data.
        fn __dlpack_device__(&self) -> #pyo3::PyResult<(i32, i32)> {
            #support::class_device(self)
        }

        // Only a hook, which runs as the class is made: a method `__array__` might clash.
        #[classattr]
        fn __dlpack_runtime__(py: #pyo3::Python<'_>) -> #pyo3::PyResult<()> {
            #support::class_array(py.get_type::<Self>())
        }
    }
}
