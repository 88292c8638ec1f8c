//! ONNX Runtime's values: ours go in as borrowed `TensorRef`s, and its owned values come out.

mod device;
mod export;
mod import;
