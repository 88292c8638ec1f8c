//! The options on a record, and on its fields.

use crate::derives::attributes::{
    Key, Options, Setting, TypeKey, TypeOptions, Written, device, keys, sizes,
};
use crate::derives::errors::Errors;
use crate::derives::shared_lists::SharedList;
use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, LitStr};

keys! {
    pub enum RecordKey {
        DenyUnknown = "deny_unknown" | "deny_unknown_fields" | "strict" => "deny_unknown",
        Check = "check" | "validate" => "check = Self::validate",
        Python = "python" | "pyo3" => "python",
        Bound = "bound" => "bound = \"T: Element\"",
        Crate = "crate" => "crate = my_dlpack",
    }
}

keys! {
    pub enum EntryKey {
        Shape = "shape" | "dims" | "size" | "sizes" => "shape = [n, 4]",
        Copy = "copy" => "copy",
        Cast = "cast" | "convert" => "cast",
        Device = "device" => "device = \"cuda\"",
        Rename = "rename" | "name" | "alias" | "prefix" => "rename = \"LayerNorm\"",
        Nested = "nested" | "flatten" | "record" => "nested",
        Default = "default" | "skip" | "ignore" => "default = 1.0",
    }
}

/// Reads the options that a record shares with a tensor type, and whether it says `deny_unknown`.
pub fn on_record(attributes: &[Attribute], errors: &mut Errors) -> (TypeOptions, bool) {
    let (mut options, mut deny_unknown) = (TypeOptions::default(), None);
    let unknown = |word: &str| {
        EntryKey::misplaced(word, "a field").unwrap_or_else(|| RecordKey::unknown(word))
    };
    let lost =
        Options::among(attributes, errors).read(errors, unknown, |key, option, errors| match key {
            RecordKey::DenyUnknown => option.flag(&mut deny_unknown, errors),
            RecordKey::Check => options.set(TypeKey::Check, option, errors),
            RecordKey::Python => options.set(TypeKey::Python, option, errors),
            RecordKey::Bound => options.set(TypeKey::Bound, option, errors),
            RecordKey::Crate => options.set(TypeKey::Crate, option, errors),
        });
    (TypeOptions { lost, ..options }, deny_unknown.is_some())
}

#[derive(Default)]
pub struct EntryOptions {
    pub shape: Option<Setting<SharedList>>,
    /// The word `copy`, or `cast`, which implies it.
    pub copy: Option<Ident>,
    /// The name as written, and its constant in `ffi`.
    pub device: Option<Setting<(LitStr, Ident)>>,
    pub rename: Option<Setting<LitStr>>,
    pub nested: Option<Ident>,
    /// The value is `None` for a plain `default`.
    pub default: Option<Setting<Option<TokenStream>>>,
    /// The keys that were understood, in the order written.
    pub keys: Vec<(Ident, EntryKey)>,
    /// An option was unreadable, so nothing may be concluded from what is absent.
    pub lost: bool,
}

impl EntryOptions {
    pub fn read(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        let unknown = |word: &str| match word {
            "data" => "in a record every tensor is a member; remove `data`".into(),
            _ => RecordKey::misplaced(word, "the type").unwrap_or_else(|| EntryKey::unknown(word)),
        };
        let lost =
            Options::among(attributes, errors).read(errors, unknown, |key, option, errors| {
                options.set(key, option, errors)?;
                options.keys.push((option.key.clone(), key));
                Some(())
            });
        Self { lost, ..options }
    }

    fn set(&mut self, key: EntryKey, option: &Written, errors: &mut Errors) -> Option<()> {
        match key {
            EntryKey::Shape => {
                let list = SharedList::parse(sizes(option.code(errors)?, errors)?, errors)?;
                self.shape = Some(option.with(list));
            }
            EntryKey::Copy if self.casts() => option.alone(errors)?,
            EntryKey::Copy | EntryKey::Cast => option.flag(&mut self.copy, errors)?,
            EntryKey::Device => self.device = Some(device(option.text(errors)?, errors)?),
            EntryKey::Rename => self.rename = Some(name(option.text(errors)?, errors)?),
            EntryKey::Nested => option.flag(&mut self.nested, errors)?,
            EntryKey::Default => self.default = Some(option.optional_expression(errors)),
        }
        Some(())
    }

    pub fn default_expression(&self) -> Option<&TokenStream> {
        self.default.as_ref()?.value.as_ref()
    }

    pub fn casts(&self) -> bool {
        self.copy.as_ref().is_some_and(|word| word == EntryKey::Cast.name())
    }
}

fn name(setting: Setting<LitStr>, errors: &mut Errors) -> Option<Setting<LitStr>> {
    let text = setting.value.value();
    if !text.split('.').any(str::is_empty) {
        return Some(setting);
    }
    let words: Vec<_> = text.split('.').filter(|word| !word.is_empty()).collect();
    let message = match words.join(".") {
        mended if mended.is_empty() => {
            "a name cannot be empty; write one, or remove `rename`".into()
        }
        mended => format!("a dot stands only between two words; write \"{mended}\""),
    };
    errors.at(setting.value, message);
    None
}
