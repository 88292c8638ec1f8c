//! The extension module that the Python tests call. It is written as a user would write one.

#![forbid(unsafe_code)]

mod arguments;
mod borrows;
mod called_from_c;
mod casts;
mod chains;
mod class;
mod class_array;
mod copies;
mod dtypes;
mod elements;
mod functions;
mod hidden;
#[cfg(feature = "abi3")]
mod hints;
mod images;
mod kept_framework;
mod kernels;
mod manual;
mod operators;
mod records;
mod results;
mod traced;
mod unset;

use pyo3::prelude::*;

#[pymodule]
fn probe(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("ABI3", cfg!(feature = "abi3"))?;
    arguments::register(module)?;
    borrows::register(module)?;
    class_array::register(module)?;
    casts::register(module)?;
    chains::register(module)?;
    copies::register(module)?;
    dtypes::register(module)?;
    elements::register(module)?;
    functions::register(module)?;
    hidden::register(module)?;
    kernels::register(module)?;
    #[cfg(feature = "abi3")]
    hints::register(module)?;
    images::register(module)?;
    kept_framework::register(module)?;
    manual::register(module)?;
    records::register(module)?;
    operators::register(module)?;
    results::register(module)?;
    traced::register(module)?;
    unset::register(module)?;
    module.add_wrapped(pyo3::wrap_pymodule!(functions::declared))?;
    module.add_wrapped(pyo3::wrap_pymodule!(manual::mylib))?;
    module.add_class::<dlpack_runtime::python::Tensor>()?;
    module.add_class::<class::Grid>()
}

/// The entry point under which a second build of this crate is loaded into the same process.
#[pymodule]
fn twin(module: &Bound<'_, PyModule>) -> PyResult<()> {
    probe(module)
}

/// Defines the `register` of a file, which adds its functions and classes to the module.
macro_rules! register {
    ($($function:ident),* $(; $($class:ident),*)?) => {
        pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
            $(module.add_function(wrap_pyfunction!($function, module)?)?;)*
            $($(module.add_class::<$class>()?;)*)?
            Ok(())
        }
    };
}
use register;
