//! A wiki's flag: a small gradient between two colours that its name decides, as a PNG.

use std::io::Write;

use flate2::{Compression, Crc, write::ZlibEncoder};

const SIDE: u32 = 32;

pub(super) fn gradient(name: &str) -> Vec<u8> {
    let [hue, turn, ..] = protocol::text::fingerprint([name]).to_le_bytes();
    let hue = f32::from(hue) / 256.0;
    let (light, dark) = (colour(hue, 0.72), colour(hue + 0.1 + f32::from(turn) / 900.0, 0.42));
    let mut rows = Vec::new();
    for y in 0..SIDE {
        // Each row starts with its filter: none.
        rows.push(0);
        for x in 0..SIDE {
            let along = (x + y) as f32 / (2 * SIDE) as f32;
            rows.extend([0, 1, 2].map(|i| (light[i] + (dark[i] - light[i]) * along) as u8));
        }
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let pixels = encoder.write_all(&rows).and_then(|()| encoder.finish());

    let eight_bit_rgb = [8, 2, 0, 0, 0];
    let header = [&SIDE.to_be_bytes()[..], &SIDE.to_be_bytes(), &eight_bit_rgb].concat();
    [
        b"\x89PNG\r\n\x1a\n".to_vec(),
        chunk(b"IHDR", &header),
        chunk(b"IDAT", &pixels.expect("writing to memory cannot fail")),
        chunk(b"IEND", &[]),
    ]
    .concat()
}

/// Red, green and blue up to 255, for a hue in turns.
fn colour(hue: f32, lightness: f32) -> [f32; 3] {
    let wave = |phase: f32| ((hue - phase / 3.0) * std::f32::consts::TAU).cos();
    [0.0, 1.0, 2.0].map(|phase| 255.0 * (lightness + 0.27 * wave(phase)))
}

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(kind);
    crc.update(data);
    [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat()
}
