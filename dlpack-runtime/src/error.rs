//! What a refusal says, and how it hands the input back.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

/// Builds an [`Error`] out of line, so that the check that raises it stays small.
macro_rules! error {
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
}

/// Why a conversion failed.
///
/// The message says what was expected, what came, and the remedy where there is one.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    /// The verb and the type's name, as in "cannot import Image".
    during: Option<(&'static str, &'static str)>,
    message: String,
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
        Self(Box::new(Details { kind, during: None, message }))
    }

    /// Names the conversion that failed. The outermost caller has the last word.
    #[inline]
    pub(crate) fn during(mut self, verb: &'static str, name: &'static str) -> Self {
        self.0.during = Some((verb, name));
        self
    }

    /// The message without the name of the conversion.
    pub(crate) fn cause(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((verb, name)) = self.0.during {
            write!(f, "cannot {verb} {name}: ")?;
        }
        f.write_str(self.cause())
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
