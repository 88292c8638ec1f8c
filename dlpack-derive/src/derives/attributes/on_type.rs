//! The options on a type.

use super::field;
use super::options::{Known, Setting, Written, well_formed, written};
use crate::derives::errors::{Errors, listed, nearest};
use crate::derives::syntax::{is_punct, sole, split, trees};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Path, Token, Type, WherePredicate};

pub const KNOWN: &[Known] = &[
    Known { key: "shape", example: "shape = [height, width, 3]" },
    Known { key: "strides", example: "strides = [pitch, 1]" },
    Known { key: "offset", example: "offset = self.start" },
    Known { key: "dtype", example: "dtype = self.dtype()" },
    Known { key: "data", example: "data = &self.pixels[..]" },
    Known { key: "data_mut", example: "data_mut = &mut self.pixels[..]" },
    Known { key: "bytes", example: "bytes" },
    Known { key: "order", example: "order = \"F\"" },
    Known { key: "device", example: "device = \"cuda\"" },
    Known { key: "read_only", example: "read_only" },
    Known { key: "from", example: "from = Raw" },
    Known { key: "check", example: "check = Self::validate" },
    Known { key: "builder", example: "builder" },
    Known { key: "python", example: "python" },
    Known { key: "bound", example: "bound = \"T: Element\"" },
    Known { key: "crate", example: "crate = my_dlpack" },
];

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
    pub data: Option<Setting<TokenStream>>,
    pub data_mut: Option<Setting<TokenStream>>,
    pub bytes: Option<Ident>,
    /// The value says whether the order is column-major.
    pub order: Option<Setting<bool>>,
    /// The name as written, and its constant in `ffi`.
    pub device: Option<Setting<(LitStr, Ident)>>,
    pub read_only: Option<Ident>,
    pub from: Option<Setting<Type>>,
    pub check: Option<Setting<TokenStream>>,
    pub builder: Option<Ident>,
    pub python: Option<Ident>,
    pub bound: Option<Vec<WherePredicate>>,
    pub krate: Option<Path>,
    /// The keys that were understood, in the order written.
    pub keys: Vec<Ident>,
    /// An option was unreadable, so nothing may be concluded from what is absent.
    pub lost: bool,
}

impl TypeOptions {
    pub fn read(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for option in written(attributes, &mut options.lost, errors) {
            match KNOWN.iter().find(|known| option.key == known.key) {
                Some(known) if options.set(&option, known, errors).is_some() => {
                    options.keys.push(option.key);
                    continue;
                }
                Some(_) => {}
                None => option.unknown(KNOWN, field::KNOWN, "a field", errors),
            }
            options.lost = true;
        }
        options
    }

    fn set(&mut self, option: &Written, known: &Known, errors: &mut Errors) -> Option<()> {
        match known.key {
            "shape" => self.shape = Some(sizes(option.code(known, errors)?, errors)?),
            "strides" => self.strides = Some(sizes(option.code(known, errors)?, errors)?),
            "offset" => self.offset = Some(option.code(known, errors)?),
            "dtype" => self.dtype = Some(option.code(known, errors)?),
            "data" => self.data = Some(option.code(known, errors)?),
            "data_mut" => self.data_mut = Some(option.code(known, errors)?),
            "check" => self.check = Some(option.code(known, errors)?),
            "order" => self.order = Some(order(option.text(known, errors)?, errors)?),
            "device" => self.device = Some(device(option.text(known, errors)?, errors)?),
            "bound" => self.bound = Some(bound(&option.text(known, errors)?.value, errors)?),
            "from" => self.from = Some(option.parsed(known, errors)?),
            "crate" => self.krate = Some(option.parsed(known, errors)?.value),
            flag => {
                self.lost |= option.has_value();
                let key = Some(option.flag(errors));
                match flag {
                    "bytes" => self.bytes = key,
                    "read_only" => self.read_only = key,
                    "builder" => self.builder = key,
                    _ => self.python = key,
                }
            }
        }
        Some(())
    }
}

fn sizes(setting: Setting<TokenStream>, errors: &mut Errors) -> Option<Setting<Sizes>> {
    let Setting { key, value } = setting;
    let holds = |group: &Group, c| trees(&group.stream()).iter().any(|tree| is_punct(tree, c));
    let value = match sole(&value) {
        Some(TokenTree::Group(group))
            if group.delimiter() == Delimiter::Bracket && !holds(&group, ';') =>
        {
            let entries = split(group.stream(), &[]);
            let faults = entries.iter().filter(|entry| !well_formed(entry, errors)).count();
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
    match value.value().as_str() {
        "C" => Some(Setting { key, value: false }),
        "F" => Some(Setting { key, value: true }),
        _ => {
            errors.at(value, "expected \"C\" for row-major or \"F\" for column-major");
            None
        }
    }
}

fn device(setting: Setting<LitStr>, errors: &mut Errors) -> Option<Setting<(LitStr, Ident)>> {
    let text = setting.value.value();
    let names = || DEVICES.iter().map(|(name, _)| *name);
    if let Some((_, constant)) = DEVICES.iter().find(|(name, _)| *name == text) {
        let value = (setting.value, Ident::new(constant, Span::call_site()));
        return Some(Setting { key: setting.key, value });
    }
    let message = match (text.split_once(':'), nearest(&text, names())) {
        (Some((kind, _)), _) if names().any(|name| name == kind) => format!(
            "`device` names a kind of device, with no index: write \"{kind}\", \
             and read the index from a `#[dlpack(device)]` field"
        ),
        (_, Some(near)) => format!("unknown device \"{text}\"; did you mean \"{near}\"?"),
        _ => format!("unknown device \"{text}\"; expected one of {}", listed(names())),
    };
    errors.at(setting.value, message);
    None
}

fn bound(text: &LitStr, errors: &mut Errors) -> Option<Vec<WherePredicate>> {
    let parsed = text.parse_with(Punctuated::<WherePredicate, Token![,]>::parse_terminated);
    if parsed.is_err() {
        errors.at(text, "expected what may follow `where`, as in `bound = \"T: Element\"`");
    }
    Some(parsed.ok()?.into_iter().collect())
}
