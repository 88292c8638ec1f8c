//! The options on a function, and on one of its parameters.

use crate::derives::attributes::{Key, Options, Setting, Written, device, keys, sizes};
use crate::derives::errors::Errors;
use crate::derives::shared_lists::SharedList;
use crate::derives::syntax::sole;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Path, Token, Type, parse_quote};

keys! {
    pub enum FunctionKey {
        Python = "python" | "pyo3" => "python",
        C = "c" => "c",
        Tvm = "tvm" | "tvm_ffi" => "tvm",
        Name = "name" | "rename" => "name = \"rms_norm\"",
        Crate = "crate" => "crate = my_dlpack",
    }
}

keys! {
    pub enum ParameterKey {
        Shape = "shape" | "dims" | "size" | "sizes" | "data" => "shape = [..batch, d]",
        Output = "output" | "out" | "result" => "output",
        Copy = "copy" => "copy",
        Cast = "cast" => "cast",
        Device = "device" => "device = \"cuda\"",
        Default = "default" => "default = 1e-6",
    }
}

pub struct FunctionOptions {
    pub python: Option<Ident>,
    pub c: Option<Ident>,
    pub tvm: Option<Ident>,
    pub name: Option<Setting<LitStr>>,
    pub runtime: Path,
    /// Each `T = [f32, f64]`.
    pub dtypes: Vec<Setting<Vec<Type>>>,
    /// An option was unreadable, so nothing may be concluded from what is absent.
    pub lost: bool,
}

impl FunctionOptions {
    pub fn read(list: TokenStream, errors: &mut Errors) -> Self {
        let mut options = Options::default();
        options.add(list, errors);
        let is_type = |key: &Ident| key.to_string().starts_with(char::is_uppercase);
        let lists = options.remove("T = [f32, f64]", is_type);
        let dtypes: Vec<_> = lists.iter().filter_map(|list| dtypes(list, errors)).collect();

        let (mut python, mut name, mut runtime) = (None, None, parse_quote!(::dlpack_runtime));
        let (mut c, mut tvm) = (None, None);
        let unknown = |word: &str| {
            ParameterKey::misplaced(word, "a parameter")
                .unwrap_or_else(|| FunctionKey::unknown(word))
        };
        let lost = options.read(errors, unknown, |key, option, errors| {
            match key {
                FunctionKey::Python => option.flag(&mut python, errors)?,
                FunctionKey::C => option.flag(&mut c, errors)?,
                FunctionKey::Tvm => option.flag(&mut tvm, errors)?,
                FunctionKey::Name => name = Some(option.text(errors)?),
                FunctionKey::Crate => runtime = option.parsed(errors)?.value,
            }
            Some(())
        });
        Self { python, c, tvm, name, runtime, lost: lost || dtypes.len() != lists.len(), dtypes }
    }

    /// Whether Python is the only host, so that the function may be eager only.
    pub fn is_python_alone(&self) -> bool {
        self.python.is_some() && self.library().is_none()
    }

    /// `c` or `tvm`.
    pub fn library(&self) -> Option<&Ident> {
        self.c.as_ref().or(self.tvm.as_ref())
    }
}

fn dtypes(option: &Written, errors: &mut Errors) -> Option<Setting<Vec<Type>>> {
    let value = option.value(errors)?;
    let types = match sole(&value) {
        Some(TokenTree::Group(list)) if list.delimiter() == Delimiter::Bracket => {
            Punctuated::<Type, Token![,]>::parse_terminated.parse2(list.stream()).ok()
        }
        _ => None,
    };
    let types = types.filter(|types| !types.is_empty());
    if types.is_none() {
        errors.at(
            value,
            format!("expected a list of Rust types, as in `{} = [f32, f64]`", option.key),
        );
    }
    Some(option.with(types?.into_iter().collect()))
}

#[derive(Default)]
pub struct ParameterOptions {
    pub shape: Option<SharedList>,
    pub output: Option<Ident>,
    pub copy: Option<Ident>,
    pub cast: Option<Ident>,
    /// The name as written, and its constant in `ffi`.
    pub device: Option<Setting<(LitStr, Ident)>>,
    pub default: Option<Setting<TokenStream>>,
    pub lost: bool,
}

impl ParameterOptions {
    pub fn read(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        let lost = Options::among(attributes, errors).read(
            errors,
            ParameterKey::unknown,
            |key, option, errors| options.set(key, option, errors),
        );
        Self { lost, ..options }
    }

    fn set(&mut self, key: ParameterKey, option: &Written, errors: &mut Errors) -> Option<()> {
        match key {
            ParameterKey::Shape => {
                self.shape = Some(SharedList::parse(sizes(option.code(errors)?, errors)?, errors)?)
            }
            ParameterKey::Output => option.flag(&mut self.output, errors)?,
            ParameterKey::Copy => option.flag(&mut self.copy, errors)?,
            ParameterKey::Cast => option.flag(&mut self.cast, errors)?,
            ParameterKey::Device => self.device = Some(device(option.text(errors)?, errors)?),
            ParameterKey::Default => self.default = Some(option.expression(errors)?),
        }
        Some(())
    }

    /// `copy` or `cast`.
    pub fn copying(&self) -> Option<&Ident> {
        self.cast.as_ref().or(self.copy.as_ref())
    }
}
