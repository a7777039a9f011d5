//! Writing a PNG.

use std::io::Write;

use flate2::{Compression, Crc, write::ZlibEncoder};

/// Encodes a PNG. `colour` gives the red, green and blue of each pixel, up to 255.
pub(crate) fn paint(width: u32, height: u32, colour: impl Fn(u32, u32) -> [f32; 3]) -> Vec<u8> {
    let mut rows = Vec::new();
    for y in 0..height {
        // Each row starts with its filter: none.
        rows.push(0);
        rows.extend((0..width).flat_map(|x| colour(x, y).map(|part| part as u8)));
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let pixels = encoder.write_all(&rows).and_then(|()| encoder.finish());

    let eight_bit_rgb = [8, 2, 0, 0, 0];
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &eight_bit_rgb].concat();
    [
        b"\x89PNG\r\n\x1a\n".to_vec(),
        chunk(b"IHDR", &header),
        chunk(b"IDAT", &pixels.expect("writing to memory cannot fail")),
        chunk(b"IEND", &[]),
    ]
    .concat()
}

pub(crate) fn blend(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share.clamp(0.0, 1.0))
}

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(kind);
    crc.update(data);
    [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat()
}
