//! A call of a `#[dlpack_function]`, whatever host makes it.
//!
//! The macro describes the function in a constant [`Function`]. A host turns its caller's values into
//! [`Argument`]s, and then goes through these steps:
//!
//! | step | does |
//! | --- | --- |
//! | [`Call::new`] | chooses the dtypes, checks every tensor, binds the sizes, and refuses overlaps |
//! | [`Call::output`] | says what to allocate, which the host may leave to [`Output::allocate`](call::Output::allocate) |
//! | [`Call::run`] | takes the claims, and runs generated code that takes each parameter from the [`Arguments`] and calls the user's function |
//!
//! Nothing is written before every parameter has been tried. A call on plain slices can take a
//! [quicker way](usual) to the same [`Arguments`].
//!
//! Eager Python passes the other values straight to generated code. Every other host makes [`Scalar`]s
//! of them, for the function's [`Runner`].

mod arguments;
mod borrowed;
pub(crate) mod c;
mod call;
mod dispatch;
mod report;
mod scalars;
#[cfg(feature = "tvm")]
pub(crate) mod tvm;
mod usual;

pub use arguments::{Arguments, View};
#[allow(unused_imports, reason = "each host is optional")]
pub(crate) use borrowed::{CLAIMS, Claims};
pub use call::CallError;
pub(crate) use call::{Argument, Call, Contents};
#[allow(unused_imports, reason = "each host is optional")]
pub(crate) use report::Cause;
pub use scalars::{Scalar, ScalarKind, ScalarParameter, ScalarType};
pub(crate) use usual::Dense;

use alloc::string::String;
use alloc::vec::Vec;

use crate::cast::CastsInto;
use crate::convert::import::Adopt;
use crate::error::{Error, error};
use crate::ffi;
use crate::signature::{Signature, Sizes};
use crate::value::Order;

/// What the macro knows of a function.
pub struct Function {
    /// The name that callers use.
    pub name: &'static str,
    /// The name of each type parameter, and the number of dtypes that it lists.
    pub type_parameters: &'static [(&'static str, usize)],
    /// The tensors of each instance: inputs first, then outputs. There is an instance for every choice
    /// of dtypes, and that of the last type parameter varies fastest.
    pub instances: &'static [&'static [Parameter]],
    /// The function's doc comment, as its attributes have it.
    pub doc: &'static [&'static str],
    /// What the macro says of the tensors, to follow the doc comment.
    pub help: &'static str,
    /// What a caller passes, outputs included, in the order of the function's parameters.
    pub passed: &'static [Position],
    /// Those of them that are not tensors, in the same order.
    pub scalars: &'static [ScalarParameter],
    /// For a function that is eager only, the reason, such as "it returns a value".
    pub runner: Result<Runner, &'static str>,
}

/// Where a [`Function`] describes one of its parameters.
#[derive(Clone, Copy)]
pub enum Position {
    /// Among the tensors.
    Tensor {
        /// Its place in each instance.
        index: usize,
        /// Whether the caller may leave it out.
        is_optional: bool,
    },
    /// Among the scalars.
    Scalar(usize),
}

/// Generated code that takes one value for each of a function's scalars.
pub struct Runner {
    /// Checks every value against its parameter's type, and gives the sizes for `Call::new`.
    pub sizes: fn(&[Scalar<'_>]) -> Result<Sizes<'static>, Error>,
    /// The body for `Call::run`.
    pub body: fn(&[Scalar<'_>], Arguments<'_>) -> Result<(), CallError>,
}

impl Function {
    /// The doc comment, and then the help.
    pub(crate) fn documentation(&self) -> String {
        let lines = self.doc.iter().flat_map(|part| part.split('\n'));
        let lines: Vec<_> = lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        [&lines.join("\n"), self.help].join("\n\n").trim().into()
    }

    /// The tensors, with the dtypes of the first instance. All else is the same in each.
    pub(crate) fn first_instance(&self) -> Result<&'static [Parameter], Error> {
        self.instances
            .first()
            .copied()
            .ok_or_else(|| error!(Malformed, "a function needs an instance"))
    }

    /// Names the function in an error that refuses a call.
    #[cold]
    pub(crate) fn refusal(&self, error: Error) -> Error {
        error.during("call", self.name)
    }
}

/// A parameter that is a tensor.
pub struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) signature: &'static Signature,
    /// Whether the function writes to it: in place, or as an output.
    pub(crate) is_written: bool,
    pub(crate) is_output: bool,
    pub(crate) casts: Option<CastsInto>,
    /// Whether its type is a slice on the host, which needs nothing of a tensor but its memory.
    pub(crate) is_slice: bool,
}

impl Parameter {
    /// A parameter of type `D`. `signature` is its attributes around the signature of `D`.
    pub const fn new<'a, D: Adopt<V>, V: View<'a>>(
        name: &'static str,
        signature: &'static Signature,
        is_output: bool,
    ) -> Self {
        let casts = match signature.dtype {
            Some(dtype) if signature.casts => CastsInto::new(dtype),
            _ => None,
        };
        let is_slice = D::SIGNATURE.flat && D::SIGNATURE.host_only && signature.device.is_none();
        Self { name, signature, is_written: V::IS_MUTABLE, is_output, casts, is_slice }
    }

    /// The order in which the type takes a tensor that is made for it.
    pub(crate) fn order(&self) -> Order {
        let mut layers = core::iter::successors(Some(self.signature), |signature| signature.data);
        match layers.any(|signature| signature.order == Order::ColumnMajor) {
            true => Order::ColumnMajor,
            false => Order::RowMajor,
        }
    }

    /// Whether its type or its `device` keeps it on the host, wherever the other tensors are.
    #[inline]
    pub(crate) const fn is_on_host(&self) -> bool {
        self.signature.host_only || matches!(self.signature.device, Some(ffi::kDLCPU))
    }

    /// Only a tensor that is declared as written has been checked for overlaps.
    fn check_written(&self) -> Result<(), Error> {
        match self.is_written {
            true => Ok(()),
            false => {
                Err(self.blame(error!(ReadOnly, "it was declared as a tensor that is only read")))
            }
        }
    }

    /// Names the parameter in an error that is about its tensor.
    #[cold]
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.written(self.is_written).within(format_args!("`{}`", self.name))
    }
}
