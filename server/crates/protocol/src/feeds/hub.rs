//! Reads an rssCloud hub's answer to a hub notification.

use quick_xml::{Reader, events::Event};

use crate::text;

/// Returns the hub's reason, if it answered 200 but still refused. The body may be XML or JSON.
pub fn refusal(body: &[u8]) -> Option<String> {
    let body = String::from_utf8_lossy(body);
    let field = |name: &str| match serde_json::from_str::<serde_json::Value>(&body) {
        Ok(json) => json
            .get(name)
            .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
        Err(_) => root_attribute(&body, name),
    };
    (field("success")? == "false").then(|| {
        text::shorten(
            &text::printable(&field("msg").unwrap_or_else(|| "no reason given".into())),
            200,
        )
    })
}

fn root_attribute(xml: &str, name: &str) -> Option<String> {
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event().ok()? {
            Event::Start(root) | Event::Empty(root) => {
                let value = root.try_get_attribute(name).ok()??.value;
                return Some(html_escape::decode_html_entities(&value).into_owned());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}
