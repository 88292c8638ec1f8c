//! DLPack for your own tensor types.
