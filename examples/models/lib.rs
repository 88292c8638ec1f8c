//! A Python module that maps a safetensors checkpoint, and runs a sentence encoder through ort.

mod checkpoint;
mod encoder;

#[pyo3::pymodule]
mod models {
    #[pymodule_export]
    use super::{
        checkpoint::{copy_checkpoint, map_checkpoint},
        encoder::Encoder,
    };
}
