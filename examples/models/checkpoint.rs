//! Hands every weight of a checkpoint to Python, and reads none of them.

use std::fs::File;
use std::path::PathBuf;

use dlpack_runtime::Tensors;
use dlpack_runtime::python::Torch;
use dlpack_runtime::safetensors::Checkpoint;
use pyo3::prelude::*;

/// Maps the file, which must not change while any of its tensors lives, and returns them by name.
#[pyfunction]
pub fn map_checkpoint(path: PathBuf) -> PyResult<Tensors> {
    let file = File::open(path)?;
    // SAFETY: the caller keeps the file unchanged, as every loader that maps one requires.
    let checkpoint = unsafe { Checkpoint::map(&file) }?;
    checkpoint.tensors().map(|(name, tensor)| Ok((name, tensor?))).collect()
}

/// Copies each weight into a `torch.Tensor`. Unlike a bare tensor, that serves `F4` weights too.
#[pyfunction]
pub fn copy_checkpoint(path: PathBuf) -> PyResult<Torch<Tensors>> {
    map_checkpoint(path).map(Torch)
}
