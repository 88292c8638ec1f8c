//! The adapter for `safetensors`.
