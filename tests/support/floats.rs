//! Values for tests in which nothing else names the element type.

/// `0.0, 1.0, 2.0, ...`, so that each value tells its position.
pub fn ramp(len: usize) -> Vec<f32> {
    (0..len).map(|value| value as f32).collect()
}
