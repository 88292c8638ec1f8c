//! A Python module whose functions take and return the caller's own arrays.

mod attention;
mod environment;
mod images;
mod loader;
mod rms_norm;
mod sparse;

#[pyo3::pymodule]
mod dlpack_example {
    #[pymodule_export]
    use dlpack_runtime::python::torch_op;

    #[pymodule_export]
    use crate::attention::attention;
    #[pymodule_export]
    use crate::environment::CartPoles;
    #[pymodule_export]
    use crate::images::{blur, grayscale};
    #[pymodule_export]
    use crate::loader::Loader;
    #[pymodule_export]
    use crate::rms_norm::{rms_norm_backward, rms_norm_forward};
    #[pymodule_export]
    use crate::sparse::csr_times;
}
