//! Input for the property tests. `PROPTEST_CASES` lengthens them, and `PROPTEST_RNG_SEED` varies them.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

pub fn seeded() -> ProptestConfig {
    let config = ProptestConfig::default();
    let rng_seed = match config.rng_seed {
        RngSeed::Random => RngSeed::Fixed(1),
        chosen => chosen,
    };
    ProptestConfig { rng_seed, failure_persistence: None, ..config }
}

/// Any characters, mixed with `pieces` so that a parser is reached beyond its first line.
pub fn text_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        4 => select(pieces).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

/// Text full of what means something in XML, JSON, JavaScript or CSV.
#[rustfmt::skip]
pub fn awkward_text() -> impl Strategy<Value = String> {
    text_of(&[
        "word", " ", "\n", "\r", "\r\n", "\t", "\0", "\x0b", "\u{ffff}", "\u{2028}", "\u{feff}", "<", ">", "&",
        "&amp;", "]]>", "<!--", "\"", "'", "\\", ",", ";", "=", "+", "-", "@", "é", "海", "🌱", "</script>",
    ])
}

/// JSON whose keys are the ones that the parsers look for, with values of any type.
pub fn json_with(words: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(|number| json!(number)),
        select(words).prop_map(Value::from),
        awkward_text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 48, 6, move |inner| {
        prop_oneof![
            1 => vec(inner.clone(), 0..5).prop_map(Value::from),
            2 => vec((select(words), inner), 0..7).prop_map(Value::from_iter),
        ]
    })
}
