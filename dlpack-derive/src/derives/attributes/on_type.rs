//! The options on a type.

use super::field::FieldKey;
use super::options::{Options, Setting, Written, as_text, well_formed};
use super::{Key, foreign, keys};
use crate::derives::errors::{Errors, listed, nearest};
use crate::derives::syntax::{after_dots, is_punct, sole, split, trees};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Path, Token, Type, WherePredicate};

keys! {
    pub enum TypeKey {
        Shape = "shape" | "dims" | "size" | "sizes" => "shape = [height, width, 3]",
        Strides = "strides" => "strides = [pitch, 1]",
        Offset = "offset" => "offset = self.start",
        Dtype = "dtype" => "dtype = self.dtype()",
        Data = "data" | "buffer" | "storage" => "data = &self.pixels[..]",
        DataMut = "data_mut" => "data_mut = &mut self.pixels[..]",
        DeviceData = "device_data" => "device_data = self.device_slice()",
        DeviceDataMut = "device_data_mut" => "device_data_mut = self.device_slice_mut()",
        Bytes = "bytes" => "bytes",
        Order = "order" | "layout" => "order = \"F\"",
        Device = "device" => "device = \"cuda\"",
        ReadOnly = "read_only" => "read_only",
        From = "from" => "from = Raw",
        TryFrom = "try_from" => "try_from = Raw",
        Check = "check" | "validate" => "check = Self::validate",
        Builder = "builder" => "builder",
        Python = "python" | "pyo3" | "numpy" | "torch" | "pytorch" => "python",
        Bound = "bound" => "bound = \"T: Element\"",
        Crate = "crate" => "crate = my_dlpack",
    }
}

/// The names that `Device` parses, each with its constant in `ffi`.
const DEVICES: &[(&str, &str)] = &[
    ("cpu", "kDLCPU"),
    ("cuda", "kDLCUDA"),
    ("cuda_host", "kDLCUDAHost"),
    ("opencl", "kDLOpenCL"),
    ("vulkan", "kDLVulkan"),
    ("metal", "kDLMetal"),
    ("vpi", "kDLVPI"),
    ("rocm", "kDLROCM"),
    ("rocm_host", "kDLROCMHost"),
    ("ext_dev", "kDLExtDev"),
    ("cuda_managed", "kDLCUDAManaged"),
    ("oneapi", "kDLOneAPI"),
    ("webgpu", "kDLWebGPU"),
    ("hexagon", "kDLHexagon"),
    ("maia", "kDLMAIA"),
    ("trn", "kDLTrn"),
    ("tpu", "kDLTPU"),
    ("tpu_host", "kDLTPUHost"),
    ("ascend", "kDLAscend"),
];

/// The value of `shape = ...` or `strides = ...`.
pub enum Sizes {
    /// `[a, b, c]`: the brackets, and each entry.
    List(Group, Vec<TokenStream>),
    /// One expression for all the axes.
    Whole(TokenStream),
}

#[derive(Default)]
pub struct TypeOptions {
    pub shape: Option<Setting<Sizes>>,
    pub strides: Option<Setting<Sizes>>,
    pub offset: Option<Setting<TokenStream>>,
    pub dtype: Option<Setting<TokenStream>>,
    /// `data` or `device_data`.
    pub data: Option<Setting<TokenStream>>,
    /// `data_mut` or `device_data_mut`.
    pub data_mut: Option<Setting<TokenStream>>,
    pub bytes: Option<Ident>,
    /// The value says whether the order is column-major.
    pub order: Option<Setting<bool>>,
    /// The name as written, and its constant in `ffi`.
    pub device: Option<Setting<(LitStr, Ident)>>,
    pub read_only: Option<Ident>,
    /// `from` or `try_from`.
    pub from: Option<Setting<Type>>,
    pub check: Option<Setting<TokenStream>>,
    pub builder: Option<Ident>,
    pub python: Option<Ident>,
    pub bound: Option<Vec<WherePredicate>>,
    pub krate: Option<Path>,
    /// The keys that were understood, in the order written.
    pub keys: Vec<(Ident, TypeKey)>,
    /// An option was unreadable, so nothing may be concluded from what is absent.
    pub lost: bool,
}

impl TypeOptions {
    pub fn read(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        let unknown = |word: &str| {
            FieldKey::misplaced(word, "a field")
                .or_else(|| foreign::option(word))
                .unwrap_or_else(|| TypeKey::unknown(word))
        };
        let lost =
            Options::among(attributes, errors).read(errors, unknown, |key, option, errors| {
                options.set(key, option, errors)?;
                options.keys.push((option.key.clone(), key));
                Some(())
            });
        Self { lost, ..options }
    }

    pub fn set(&mut self, key: TypeKey, option: &Written, errors: &mut Errors) -> Option<()> {
        if let Some(message) = misread(key, option) {
            errors.at(option.assigned(), message);
            return None;
        }
        match key {
            TypeKey::Shape => self.shape = Some(sizes(option.code(errors)?, errors)?),
            TypeKey::Strides => self.strides = Some(sizes(option.code(errors)?, errors)?),
            TypeKey::Offset => self.offset = Some(option.code(errors)?),
            TypeKey::Dtype => self.dtype = Some(dtype(option.expression(errors)?, errors)?),
            TypeKey::Data | TypeKey::DeviceData => {
                either(&mut self.data, option.code(errors)?, errors)?
            }
            TypeKey::DataMut | TypeKey::DeviceDataMut => {
                either(&mut self.data_mut, option.code(errors)?, errors)?
            }
            TypeKey::Bytes => option.flag(&mut self.bytes, errors)?,
            TypeKey::Order => self.order = Some(order(option.text(errors)?, errors)?),
            TypeKey::Device => self.device = Some(device(option.text(errors)?, errors)?),
            TypeKey::ReadOnly => option.flag(&mut self.read_only, errors)?,
            TypeKey::From | TypeKey::TryFrom => {
                either(&mut self.from, option.parsed(errors)?, errors)?
            }
            TypeKey::Check => self.check = Some(option.code(errors)?),
            TypeKey::Builder => option.flag(&mut self.builder, errors)?,
            TypeKey::Python => option.flag(&mut self.python, errors)?,
            TypeKey::Bound => self.bound = Some(bound(&option.text(errors)?.value, errors)?),
            TypeKey::Crate => self.krate = Some(option.parsed(errors)?.value),
        }
        Some(())
    }

    pub fn has(&self, key: TypeKey) -> bool {
        self.keys.iter().any(|(_, given)| *given == key)
    }

    /// Whether the data is an expression that gives a device slice.
    pub fn has_device_data(&self) -> bool {
        self.has(TypeKey::DeviceData) || self.has(TypeKey::DeviceDataMut)
    }
}

/// What to say of a value for which the parser's own advice would lead to another error.
fn misread(key: TypeKey, option: &Written) -> Option<String> {
    let (name, value) = (key.name(), option.assigned()?);
    match (key, as_text(&value)) {
        (TypeKey::Data | TypeKey::Shape | TypeKey::Strides | TypeKey::Offset, Some(text)) => {
            let field = text.parse::<Ident>().ok()?;
            Some(format!(
                "to give a field this role, put `#[dlpack({name})]` on `{field}` and remove this `{name}`"
            ))
        }
        (TypeKey::Device, None) => {
            let mut words = trees(&value).into_iter().map(|word| word.to_string().to_lowercase());
            let kind = words.find(|word| DEVICES.iter().any(|(kind, _)| kind == word))?;
            Some(format!("expected a string; write `device = \"{kind}\"`"))
        }
        _ => None,
    }
}

/// Fills a slot for which two keys are alternatives.
fn either<T>(slot: &mut Option<Setting<T>>, new: Setting<T>, errors: &mut Errors) -> Option<()> {
    if let Some(Setting { key, .. }) = slot {
        errors.at(&new.key, format!("`{}` takes the place of `{key}`; keep one", new.key));
        return None;
    }
    *slot = Some(new);
    Some(())
}

pub const DTYPE_IS_A_VALUE: &str = "the type of the elements gives the dtype, as in `Buffer<f32>`; \
    remove `dtype`. To export plain bytes as another dtype, give it a value such as `DataType::F32`";

fn dtype(setting: Setting<TokenStream>, errors: &mut Errors) -> Option<Setting<TokenStream>> {
    if as_text(&setting.value).is_none() {
        return Some(setting);
    }
    errors.at(setting.value, DTYPE_IS_A_VALUE);
    None
}

/// Reads the value of `shape` or `strides`.
pub fn sizes(setting: Setting<TokenStream>, errors: &mut Errors) -> Option<Setting<Sizes>> {
    let Setting { key, value } = setting;
    let holds = |group: &Group, c| trees(&group.stream()).iter().any(|tree| is_punct(tree, c));
    let value = match sole(&value) {
        Some(TokenTree::Group(group))
            if group.delimiter() == Delimiter::Bracket && !holds(&group, ';') =>
        {
            let entries = split(group.stream(), &[]);
            let mut is_sound = |entry| match (foreign::entry(entry), after_dots(entry)) {
                (Some(message), _) => {
                    errors.at(entry, message);
                    false
                }
                (None, Some(rest)) => rest.is_empty() || well_formed(&rest, errors),
                (None, None) => well_formed(entry, errors),
            };
            let faults = entries.iter().filter(|entry| !is_sound(entry)).count();
            (faults == 0).then_some(Sizes::List(group, entries))?
        }
        Some(TokenTree::Group(group))
            if group.delimiter() == Delimiter::Parenthesis && holds(&group, ',') =>
        {
            let message = format!("a list takes square brackets: `{key} = [{}]`", group.stream());
            errors.at(group, message);
            return None;
        }
        Some(one) if matches!(one, TokenTree::Literal(_)) || one.to_string() == "_" => {
            errors.at(&one, format!("expected a list; for one axis write `{key} = [{one}]`"));
            return None;
        }
        _ => Sizes::Whole(value),
    };
    Some(Setting { key, value })
}

fn order(setting: Setting<LitStr>, errors: &mut Errors) -> Option<Setting<bool>> {
    let Setting { key, value } = setting;
    let text = value.value();
    if text != "C" && text != "F" {
        // As in "HWC" and "NCHW".
        let names_axes = text.len() > 1 && text.chars().all(|c| "BCDHNTW".contains(c));
        let message = match names_axes {
            true => "the shape names the axes in their order; remove `order`",
            false => "expected \"C\" for row-major or \"F\" for column-major",
        };
        errors.at(value, message);
        return None;
    }
    Some(Setting { key, value: text == "F" })
}

/// Reads the value of `device`: the name as written, and its constant in `ffi`.
pub fn device(setting: Setting<LitStr>, errors: &mut Errors) -> Option<Setting<(LitStr, Ident)>> {
    let text = setting.value.value();
    let names = || DEVICES.iter().map(|(name, _)| *name);
    if let Some((_, constant)) = DEVICES.iter().find(|(name, _)| *name == text) {
        let value = (setting.value, Ident::new(constant, Span::call_site()));
        return Some(Setting { key: setting.key, value });
    }
    let near = nearest(&text, names()).map(|near| format!("did you mean \"{near}\"?"));
    let message = match (text.split_once(':'), foreign::device(&text).map(String::from).or(near)) {
        (Some((kind, _)), _) if names().any(|name| name == kind) => format!(
            "`device` names a kind of device, with no index: write \"{kind}\", \
             and read the index from a `#[dlpack(device)]` field"
        ),
        (_, Some(remedy)) => format!("unknown device \"{text}\"; {remedy}"),
        _ => format!(
            "unknown device \"{text}\"; expected one of {}",
            listed(names().map(|name| format!("{name:?}")))
        ),
    };
    errors.at(setting.value, message);
    None
}

/// Reads the value of `bound`.
fn bound(text: &LitStr, errors: &mut Errors) -> Option<Vec<WherePredicate>> {
    let parsed = text.parse_with(Punctuated::<WherePredicate, Token![,]>::parse_terminated);
    if parsed.is_err() {
        errors.at(text, "expected what may follow `where`, as in `bound = \"T: Element\"`");
    }
    Some(parsed.ok()?.into_iter().collect())
}
