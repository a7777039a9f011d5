//! OPML 2.0 reading lists.

use std::io;

use super::{Source, xml::Xml};

pub struct Outline {
    pub source: Source,
    pub active: Option<bool>,
    pub category: Option<String>,
}

#[derive(Default)]
pub struct ReadingList {
    pub title: String,
    pub description: Option<String>,
    /// Whether the head says how many outlines follow.
    pub states_length: bool,
    pub outlines: Vec<Outline>,
}

pub fn write(list: &ReadingList, public_url: &str) -> io::Result<Vec<u8>> {
    Xml::document("opml", &[("version", "2.0")], |xml| {
        xml.parent("head", &[], |xml| {
            xml.text("title", &list.title)?;
            if let Some(description) = &list.description {
                xml.text("description", description)?;
            }
            if list.states_length {
                xml.text("length", &list.outlines.len().to_string())?;
            }
            Ok(())
        })?;
        xml.parent("body", &[], |xml| {
            list.outlines.chunk_by(|a, b| a.category == b.category).try_for_each(|run| {
                let feeds = |xml: &mut Xml| {
                    run.iter().try_for_each(|outline| feed(xml, outline, public_url))
                };
                match &run[0].category {
                    Some(category) => xml.parent("outline", &[("text", category)], feeds),
                    None => feeds(xml),
                }
            })
        })
    })
}

fn feed(xml: &mut Xml, outline: &Outline, public_url: &str) -> io::Result<()> {
    let source = &outline.source;
    let (feed_url, description, home) =
        (source.feed_url(public_url), source.description(), source.home());
    let mut attributes = vec![
        ("type", "rss"),
        ("text", source.host.as_str()),
        ("xmlUrl", &feed_url),
        ("description", &description),
        ("htmlUrl", &home),
        ("version", "RSS2"),
    ];
    attributes
        .extend(outline.active.map(|active| ("active", if active { "true" } else { "false" })));
    xml.empty("outline", &attributes)
}
