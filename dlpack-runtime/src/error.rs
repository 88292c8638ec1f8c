//! What a refusal says, and how it hands the input back.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

/// Builds an [`Error`] out of line, so that the check that raises it stays small. The message may hold
/// a remedy only if that suits everyone. Any other is a [`Remedy`].
macro_rules! error {
    ($kind:ident, remedy = $remedy:expr, $($message:tt)*) => {
        $crate::error::out_of_line(move || {
            $crate::Error::from_string($crate::ErrorKind::$kind, alloc::format!($($message)*))
                .with_remedy($remedy)
        })
    };
    ($kind:ident, $($message:tt)*) => {
        $crate::error::out_of_line(move || {
            $crate::Error::from_string($crate::ErrorKind::$kind, alloc::format!($($message)*))
        })
    };
}
pub(crate) use error;

/// Runs rare work out of line, in a call that cannot unwind. `work` must not run the user's code.
///
/// A tensor is too large to move cheaply, and the optimiser removes its moves only if nothing takes
/// its address. The clean-up after a call that can unwind would, and so would a reference in `work`.
#[cold]
#[inline(never)]
pub(crate) extern "C" fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The element type is wrong, or has no counterpart on the other side.
    DataType,
    /// The number of axes is wrong.
    Rank,
    /// A size is wrong, or the shape does not match the storage's length.
    Shape,
    /// The strides or the offset do not suit the type, or reach outside the storage.
    Layout,
    /// The memory is not aligned for its element type.
    Alignment,
    /// The memory is on the wrong device.
    Device,
    /// The data cannot be made ready on the stream that was asked for.
    Stream,
    /// Writable memory was needed.
    ReadOnly,
    /// The access conflicts with another borrow of the same memory.
    Aliasing,
    /// An element is not a valid value of its type, such as a `bool` of 2.
    Value,
    /// The type's own code refused: its `check`, or an expression that used `?`.
    Check,
    /// The tensor has a major version that this crate cannot read.
    Version,
    /// The input breaks its format, or passes a limit: a header, a file or a name.
    Malformed,
    /// A copy is too large to allocate.
    OutOfMemory,
    /// The operation does not exist for this input.
    Unsupported,
    /// A record's member is missing, or a name is one that the record lacks.
    Name,
}

/// What to do about an error. That depends on who hears of it, and on whether the tensor is to be
/// written: a copy then makes the call succeed, and loses the writes.
#[derive(Clone, Copy)]
pub(crate) struct Remedy<'a> {
    read: Advice<&'a str>,
    written: Advice<&'a str>,
}

/// Either part may be empty.
#[derive(Clone, Copy, Default)]
struct Advice<S> {
    /// What a caller in any language can do.
    anyone: S,
    /// What takes a change to Rust code.
    in_rust: S,
}

impl<'a> Remedy<'a> {
    pub(crate) const CONTIGUOUS: Self =
        Self::new("pass a contiguous copy").if_written(Self::new("allocate a contiguous array"));

    /// What a caller in any language can do.
    pub(crate) const fn new(anyone: &'a str) -> Self {
        let advice = Advice { anyone, in_rust: "" };
        Self { read: advice, written: advice }
    }

    /// What takes a change to Rust code.
    pub(crate) const fn in_rust(change: &'a str) -> Self {
        Self::new("").or_in_rust(change)
    }

    /// Adds a change to Rust code as a second way.
    pub(crate) const fn or_in_rust(mut self, change: &'a str) -> Self {
        (self.read.in_rust, self.written.in_rust) = (change, change);
        self
    }

    /// Says `other` in its place of a tensor that is to be written.
    pub(crate) const fn if_written(self, other: Self) -> Self {
        Self { written: other.written, ..self }
    }

    /// Adds `copy` as a way in Rust, for a tensor that is only read.
    pub(crate) const fn or_add_copy(self) -> Self {
        self.or_in_rust("add `copy` to the data field").if_written(self)
    }

    /// Likewise where the data may be a borrow, which cannot own a copy.
    pub(crate) const fn or_copy_into_a_buffer(self) -> Self {
        self.or_in_rust("use a `Buffer` with `copy` as the data field").if_written(self)
    }
}

impl<'a> From<&'a str> for Remedy<'a> {
    #[inline]
    fn from(anyone: &'a str) -> Self {
        Self::new(anyone)
    }
}

/// Why a conversion failed.
///
/// The message says what was expected, what came, and the remedy where there is one. A Python exception
/// that is made from it leaves out any remedy that takes a change to Rust code.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    /// The verb and the type's name, as in "cannot import Image".
    during: Option<(&'static str, &'static str)>,
    message: String,
    advice: Advice<String>,
    if_written: Advice<String>,
    /// The refusals that this one sums up, each with the name of an enum's variant.
    parts: Vec<(&'static str, Error)>,
}

impl Error {
    /// Makes an error, for a conversion or a stream hook written by hand.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self::from_string(kind, message.to_string())
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn from_string(kind: ErrorKind, message: String) -> Self {
        let (advice, if_written, parts) = Default::default();
        Self(Box::new(Details { kind, during: None, message, advice, if_written, parts }))
    }

    #[cold]
    pub(crate) fn with_remedy(mut self, remedy: Remedy<'_>) -> Self {
        let own = |Advice::<&str> { anyone, in_rust }| Advice {
            anyone: anyone.into(),
            in_rust: in_rust.into(),
        };
        (self.0.advice, self.0.if_written) = (own(remedy.read), own(remedy.written));
        self
    }

    /// Gives the remedy for a tensor that is not of the `dtype`.
    #[cold]
    pub(crate) fn with_dtype_remedy(self, dtype: impl fmt::Display) -> Self {
        let convert = alloc::format!("convert it to {dtype} first");
        let allocate = alloc::format!("allocate it as {dtype}");
        self.with_remedy(Remedy::new(&convert).if_written(Remedy::new(&allocate)))
    }

    /// Takes the remedy of the first of `others` that has one.
    #[cold]
    pub(crate) fn with_remedy_of<'e>(mut self, mut others: impl Iterator<Item = &'e Self>) -> Self {
        if let Some(Self(other)) = others.find(|other| !other.0.advice.anyone.is_empty()) {
            (self.0.advice, self.0.if_written) = (other.advice.clone(), other.if_written.clone());
        }
        self
    }

    /// Lists other refusals under this one, each on a line with its name.
    #[cold]
    pub(crate) fn with_parts(mut self, parts: Vec<(&'static str, Self)>) -> Self {
        self.0.parts = parts;
        self
    }

    /// Chooses the remedy for a tensor that was to be written, if it was.
    #[cold]
    pub(crate) fn written(mut self, is_written: bool) -> Self {
        if is_written {
            self.0.advice = self.0.if_written.clone();
        }
        self
    }

    /// Says which parameter or member was refused, as in "`weight`: expected...". That takes the place
    /// of the name of its type.
    #[cold]
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        (self.0.during, self.0.message) = (None, alloc::format!("{place}: {}", self.0.message));
        self
    }

    /// Names the conversion that failed. The outermost caller has the last word.
    #[inline]
    pub(crate) fn during(mut self, verb: &'static str, name: &'static str) -> Self {
        self.0.during = Some((verb, name));
        self
    }

    /// The message without the name of the conversion, or its [`Remedy`].
    pub(crate) fn cause(&self) -> &str {
        &self.0.message
    }

    /// The message for a caller in another language, who cannot change Rust code.
    #[cold]
    pub(crate) fn for_host(&self) -> String {
        let mut message = String::new();
        // Writing to a `String` cannot fail.
        let _ = self.write(&mut message, false, 0);
        message
    }

    fn write(&self, out: &mut dyn fmt::Write, for_rust: bool, depth: usize) -> fmt::Result {
        let Details { during, message, advice, parts, .. } = &*self.0;
        if let (Some((verb, name)), 0) = (during, depth) {
            write!(out, "cannot {verb} {name}: ")?;
        }
        out.write_str(message)?;
        let ways = [advice.anyone.as_str(), if for_rust { &advice.in_rust } else { "" }];
        for (before, way) in [": ", ", or "].iter().zip(ways.iter().filter(|way| !way.is_empty())) {
            write!(out, "{before}{way}")?;
        }
        for (name, part) in parts {
            write!(out, "\n{:indent$}{name}: ", "", indent = 2 * (depth + 1))?;
            part.write(out, for_rust, depth + 1)?;
        }
        Ok(())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, true, 0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error")
            .field("kind", &self.kind())
            .field("message", &format_args!("\"{self}\""))
            .finish()
    }
}

impl core::error::Error for Error {}

/// An [`Error`] that hands back the input of the conversion.
///
/// `?` turns it into an [`Error`], a `Box<dyn Error>` or a `PyErr`.
///
/// ```
/// use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};
///
/// let tensor = vec![1_u8, 2, 3].into_dlpack()?;
/// let rejected = Buffer::<f32>::from_dlpack(tensor).unwrap_err();
/// let bytes = Buffer::<u8>::from_dlpack(rejected.into_inner())?;
/// assert_eq!(*bytes, [1, 2, 3]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct Rejected<T>(Box<(Error, T)>);

// SAFETY: no method reaches the `T` through `&self`, so threads that share a `Rejected` share only
// its `Error`, which is `Sync`.
unsafe impl<T> Sync for Rejected<T> {}

impl<T> Rejected<T> {
    /// Pairs an error with the input that it refuses, for a conversion written by hand.
    #[cold]
    pub fn new(error: Error, input: T) -> Self {
        Self(Box::new((error, input)))
    }

    /// Why the input was refused.
    pub fn error(&self) -> &Error {
        &self.0.0
    }

    /// Takes the input back.
    pub fn into_inner(self) -> T {
        self.0.1
    }

    /// Drops the input and keeps the error.
    pub fn into_error(self) -> Error {
        self.0.0
    }

    /// Takes both the error and the input.
    pub fn into_parts(self) -> (Error, T) {
        *self.0
    }
}

impl<T> fmt::Display for Rejected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error().fmt(f)
    }
}

impl<T> fmt::Debug for Rejected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rejected").field(self.error()).finish()
    }
}

impl<T> core::error::Error for Rejected<T> {}

impl<T> From<Rejected<T>> for Error {
    fn from(rejected: Rejected<T>) -> Self {
        rejected.into_error()
    }
}
