//! The weights of `all-MiniLM-L6-v2` as nested records. Once they exist, every name, dtype and shape
//! has been checked, and no weight has been read or copied.

use std::path::PathBuf;

use dlpack_runtime::python::Numpy;
use dlpack_runtime::{Buffer, FromTensors, IntoTensors};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::checkpoint::map_checkpoint;

const HIDDEN: usize = 384;
const WIDE: usize = 4 * HIDDEN;

#[derive(IntoTensors, FromTensors)]
#[dlpack(python, deny_unknown)]
pub struct MiniLm {
    #[dlpack(nested)]
    embeddings: Embeddings,
    #[dlpack(nested, rename = "encoder.layer")]
    layers: Vec<Layer>,
    #[dlpack(nested, rename = "pooler.dense")]
    pooler: Option<Linear>,
}

#[derive(IntoTensors, FromTensors)]
struct Embeddings {
    #[dlpack(shape = [_, HIDDEN], rename = "word_embeddings.weight")]
    words: Buffer<f32>,
    #[dlpack(shape = [positions, HIDDEN], rename = "position_embeddings.weight")]
    places: Buffer<f32>,
    #[dlpack(shape = [2, HIDDEN], rename = "token_type_embeddings.weight")]
    segments: Buffer<f32>,
    #[dlpack(shape = [1, positions])]
    position_ids: Option<Buffer<i64>>,
    #[dlpack(nested, rename = "LayerNorm")]
    norm: Norm,
}

#[derive(IntoTensors, FromTensors)]
struct Layer {
    #[dlpack(nested, rename = "attention.self.query")]
    query: Linear,
    #[dlpack(nested, rename = "attention.self.key")]
    key: Linear,
    #[dlpack(nested, rename = "attention.self.value")]
    value: Linear,
    #[dlpack(nested, rename = "attention.output")]
    attended: Residual<HIDDEN>,
    #[dlpack(nested, rename = "intermediate.dense")]
    widen: Linear<WIDE>,
    #[dlpack(nested)]
    output: Residual<WIDE>,
}

#[derive(IntoTensors, FromTensors)]
struct Residual<const IN: usize> {
    #[dlpack(nested)]
    dense: Linear<HIDDEN, IN>,
    #[dlpack(nested, rename = "LayerNorm")]
    norm: Norm,
}

#[derive(IntoTensors, FromTensors)]
struct Linear<const OUT: usize = HIDDEN, const IN: usize = HIDDEN> {
    #[dlpack(shape = [OUT, IN])]
    weight: Buffer<f32>,
    #[dlpack(shape = [OUT])]
    bias: Buffer<f32>,
}

#[derive(IntoTensors, FromTensors)]
struct Norm {
    #[dlpack(shape = [HIDDEN])]
    weight: Buffer<f32>,
    #[dlpack(shape = [HIDDEN])]
    bias: Buffer<f32>,
}

/// Maps a checkpoint into the records, which Python gets as a flat dict.
#[pyfunction]
pub fn map_mini_lm(path: PathBuf) -> PyResult<MiniLm> {
    Ok(MiniLm::from_tensors(map_checkpoint(path)?)?)
}

/// The first layer's input for each token of a sentence. `model` is that dict, or any state dict.
#[pyfunction]
pub fn embed(model: MiniLm, ids: Vec<usize>) -> PyResult<Numpy<Vec<[f32; HIDDEN]>>> {
    let Embeddings { words, places, segments, norm, .. } = &model.embeddings;
    let token = |(place, &id): (usize, &usize)| {
        let (word, place) = (words.chunks(HIDDEN).nth(id)?, places.chunks(HIDDEN).nth(place)?);
        Some(norm.apply(std::array::from_fn(|k| word[k] + segments[k] + place[k])))
    };
    let tokens = ids.iter().enumerate().map(token).collect::<Option<_>>();
    tokens.map(Numpy).ok_or_else(|| PyIndexError::new_err("a token or its position is too large"))
}

impl Norm {
    fn apply(&self, x: [f32; HIDDEN]) -> [f32; HIDDEN] {
        let mean = x.iter().sum::<f32>() / HIDDEN as f32;
        let variance = x.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / HIDDEN as f32;
        let scale = (variance + 1e-12).sqrt().recip();
        std::array::from_fn(|k| (x[k] - mean) * scale * self.weight[k] + self.bias[k])
    }
}
