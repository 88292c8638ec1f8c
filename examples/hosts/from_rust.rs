//! To Rust the kernel is an ordinary function.

fn main() {
    let x: Vec<f32> = (0..12_u8).map(|k| (f32::from(k) - 5.0) / 4.0).collect();
    let mut out = [0.0; 12];
    kernels::rms_norm(&x, &[0.5, 1.0, 1.5, 2.0], 1e-6, &mut out, 4);
    out.iter().for_each(|value| println!("{value}"));
}
