//! The adapter for `candle`.
