//! Runs a BERT encoder through ort. Its inputs are read where Python put them, and its output stays
//! where ONNX Runtime put it.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::LazyLock;

use dlpack_runtime::{AsDlpack, Buffer, FromDlpack, IntoDlpack};
use ort::environment::Environment;
use ort::session::Session;
use ort::value::{DynValue, TensorRef};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// One number for each token of each sentence.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [sentences, tokens], python)]
pub struct Tokens {
    #[dlpack(data)]
    values: Buffer<i64>,
    sentences: usize,
    tokens: usize,
}

/// The encoder's vector for each token. The export checks ONNX Runtime's value against this shape.
#[derive(IntoDlpack)]
#[dlpack(shape = [sentences, tokens, 384], python)]
pub struct HiddenStates {
    #[dlpack(data)]
    values: DynValue,
    sentences: usize,
    tokens: usize,
}

impl Tokens {
    fn as_input(&self) -> PyResult<TensorRef<'_, i64>> {
        Ok(TensorRef::from_dlpack(self.as_dlpack()?)?)
    }
}

/// `all-MiniLM-L6-v2`, loaded from an ONNX file.
#[pyclass]
pub struct Encoder(Session);

#[pymethods]
impl Encoder {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        // ort allows one environment in a process.
        static ENVIRONMENT: LazyLock<ort::Result<Environment>> =
            LazyLock::new(|| ort::init().with_telemetry(false).build());
        let builder = Session::builder(ENVIRONMENT.as_ref().map_err(failure)?);
        builder.and_then(|mut builder| builder.commit_from_file(path)).map(Self).map_err(failure)
    }

    /// Takes NumPy, PyTorch or JAX arrays of `int64`.
    fn encode(&mut self, py: Python<'_>, ids: Tokens, mask: Tokens) -> PyResult<HiddenStates> {
        let Tokens { sentences, tokens, .. } = ids;
        let segments = Tokens { values: Buffer::zeroed(ids.values.len()), sentences, tokens };
        let inputs = ort::inputs![
            "input_ids" => ids.as_input()?,
            "attention_mask" => mask.as_input()?,
            "token_type_ids" => segments.as_input()?,
        ];
        let output =
            py.detach(|| self.0.run(inputs).map(|mut all| all.remove("last_hidden_state")));
        let values = output.map_err(failure)?.ok_or_else(|| failure("no `last_hidden_state`"))?;
        Ok(HiddenStates { values, sentences, tokens })
    }
}

fn failure(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(cause.to_string())
}
