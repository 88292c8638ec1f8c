//! dlpack-model-examples
