//! A Python module that maps a safetensors checkpoint, checks it against records, and runs a sentence encoder through ort.

mod checkpoint;
mod encoder;
mod mini_lm;

#[pyo3::pymodule]
mod models {
    #[pymodule_export]
    use super::{
        checkpoint::{copy_checkpoint, map_checkpoint},
        encoder::Encoder,
        mini_lm::{embed, map_mini_lm},
    };
}
