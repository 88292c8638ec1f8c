//! Values for tests in which nothing else names the element type.

/// `0.0, 1.0, 2.0, ...`, so that each value tells its position.
pub fn ramp(len: impl TryInto<usize>) -> Vec<f32> {
    let len = len.try_into().ok().expect("a length is not negative");
    (0..len).map(|value| value as f32).collect()
}
