//! A wiki's flag: a small gradient between two colours that its name decides, as a PNG.

use crate::world::png::{blend, paint};

const SIDE: u32 = 32;

pub(super) fn gradient(name: &str) -> Vec<u8> {
    let [hue, turn, ..] = protocol::text::fingerprint([name]).to_le_bytes();
    let hue = f32::from(hue) / 256.0;
    let (light, dark) = (colour(hue, 0.72), colour(hue + 0.1 + f32::from(turn) / 900.0, 0.42));
    paint(SIDE, SIDE, |x, y| blend(light, dark, (x + y) as f32 / (2 * SIDE) as f32))
}

/// Returns red, green and blue up to 255, for a hue given as a fraction of the colour wheel.
fn colour(hue: f32, lightness: f32) -> [f32; 3] {
    let wave = |phase: f32| ((hue - phase / 3.0) * std::f32::consts::TAU).cos();
    [0.0, 1.0, 2.0].map(|phase| 255.0 * (lightness + 0.27 * wave(phase)))
}
