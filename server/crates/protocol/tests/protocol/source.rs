//! Taking a page's pictures out, and putting them back.

use base64::{Engine, engine::general_purpose::STANDARD};
use proptest::prelude::*;
use protocol::source::{Pictures, Source};
use serde_json::json;

use crate::strategies::*;

fn through_the_archive(json: &str) -> (String, Pictures, usize) {
    let (source, pictures) = Source::split(json.as_bytes()).unwrap();
    let stored = Source::unpack(&source.pack().unwrap()).unwrap();
    (stored.joined(&pictures), pictures, stored.as_str().len())
}

#[test]
fn a_picture_is_kept_once_however_it_is_repeated_or_broken_into_lines() {
    let picture = Vec::from_iter((0..3001).map(|number| (number * 7) as u8));
    let encoded = STANDARD.encode(&picture);
    let lines =
        encoded.as_bytes().chunks(60).map(|line| format!("{}\n", str::from_utf8(line).unwrap()));
    let [plain, broken] =
        [encoded.clone(), lines.collect()].map(|it| format!("data:image/png;base64,{it}"));
    let page = json!({"title": "T", "odd": [1e300, null], "story": [
        {"url": plain}, {"url": plain}, {"url": broken}, {"text": format!("<img src='{plain}'>")},
    ]});
    let (served, pictures, length) = through_the_archive(&page.to_string());
    assert_eq!(served, page.to_string());
    assert_eq!(Vec::from_iter(pictures.into_values()), [picture]);
    assert!(length < 600, "{length}");
}

#[test]
fn a_page_cannot_name_a_picture_that_it_does_not_hold() {
    let page = |url: &str| json!({"title": "T", "story": [{"url": url}]}).to_string();
    let (_, pictures, _) =
        through_the_archive(&page(&format!("data:;base64,{}", "QUJD".repeat(200))));
    let forged = page(&format!("data:;base64,#{}:0;", pictures.keys().next().unwrap()));
    assert_eq!(Source::split(forged.as_bytes()).unwrap().0.joined(&pictures), forged);
}

const PIECES: &[&str] =
    &[";base64,", "#", "LONG", "LONG", "QQ==", "QR==", "Q", "=", "\\n", "\\/", ":0;", "é", " "];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_comes_back_as_it_was_served(text in text_of(PIECES)) {
        let json = format!(r#"{{"title": ";base64,{}"}}"#, text.replace("LONG", &"QUJD".repeat(130)));
        prop_assert_eq!(through_the_archive(&json).0, json);
    }
}
