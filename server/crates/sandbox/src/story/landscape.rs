//! Pictures for the demo: ridges under a low sun.

use crate::world::png::{blend, paint};

const WIDTH: u32 = 600;
const HEIGHT: u32 = 360;
const RIDGES: usize = 5;

/// Paints a PNG. The caption seeds the shape of the ridges, and the mood chooses the colours.
pub(super) fn landscape(mood: &str, caption: &str) -> Vec<u8> {
    let (zenith, horizon, ground) = match mood {
        "dawn" => ([96., 128., 176.], [252., 208., 160.], [44., 52., 76.]),
        "frost" => ([150., 182., 212.], [244., 240., 234.], [84., 108., 126.]),
        "dusk" => ([52., 48., 104.], [240., 142., 96.], [30., 24., 48.]),
        _ => ([120., 176., 220.], [232., 240., 214.], [40., 84., 54.]),
    };
    let seeds =
        protocol::text::fingerprint([caption]).to_le_bytes().map(|byte| f32::from(byte) / 40.0);
    paint(WIDTH, HEIGHT, |x, y| {
        let (x, y) = (x as f32 / HEIGHT as f32, y as f32 / HEIGHT as f32);
        let from_sun = (x - 0.3 - seeds[7] / 6.0).hypot(y - 0.3);
        let sky =
            blend(blend(zenith, horizon, y * 1.9), [255., 248., 226.], (0.06 - from_sun) * 300.0);
        (0..RIDGES).fold(sky, |behind, ridge| {
            let nearness = (ridge + 1) as f32 / RIDGES as f32;
            let seed = seeds[ridge];
            let crest = 0.38
                + 0.46 * nearness
                + 0.05 * (x * (4.5 - 2.0 * nearness) + seed).sin()
                + 0.012 * (x * 13.0 + 3.0 * seed).sin();
            blend(
                behind,
                blend(horizon, ground, 0.15 + 0.85 * nearness),
                (y - crest) * HEIGHT as f32,
            )
        })
    })
}
