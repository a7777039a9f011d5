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
    /// Whether a category is a folder around its outlines, rather than an attribute of each.
    pub has_folders: bool,
    /// Whether it keeps to OPML 2.0, where the lists of Federated Wiki Feeds do not.
    pub is_strict: bool,
    pub outlines: Vec<Outline>,
}

pub fn write(list: &ReadingList, public_url: &str) -> io::Result<Vec<u8>> {
    Xml::document("opml", &[("version", "2.0")], |xml| {
        xml.parent("head", &[], |xml| {
            xml.text("title", &list.title)?;
            if let Some(description) = list.description.as_ref().filter(|_| !list.is_strict) {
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
                    run.iter().try_for_each(|outline| feed(xml, outline, list, public_url))
                };
                match run[0].category.as_ref().filter(|_| list.has_folders) {
                    Some(category) => xml.parent("outline", &[("text", category)], feeds),
                    None => feeds(xml),
                }
            })
        })
    })
}

fn feed(xml: &mut Xml, outline: &Outline, list: &ReadingList, public_url: &str) -> io::Result<()> {
    let source = &outline.source;
    let feed_url = source.feed_url(public_url);
    let description = source.description();
    let front_page = source.front_page();
    let mut attributes = vec![
        ("type", "rss"),
        ("text", source.host.as_str()),
        ("xmlUrl", &feed_url),
        ("description", &description),
        ("htmlUrl", &front_page),
        ("version", if list.is_strict { "RSS" } else { "RSS2" }),
    ];
    attributes.extend(list.is_strict.then_some(("title", source.host.as_str())));
    attributes
        .extend(outline.active.map(|active| ("active", if active { "true" } else { "false" })));
    let category =
        outline.category.as_deref().filter(|_| !list.has_folders).map(category_attribute);
    attributes.extend(category.as_deref().map(|category| ("category", category)));
    xml.empty("outline", &attributes)
}

/// The `category` attribute holds slash-separated paths between commas. OPML defines no escapes for
/// it, so URL escapes are used.
const ESCAPES: [(&str, &str); 3] = [("%", "%25"), (",", "%2C"), ("/", "%2F")];

fn category_attribute(name: &str) -> String {
    ESCAPES.iter().fold(name.into(), |name: String, (sign, escape)| name.replace(sign, escape))
}

/// Returns the category that a `category` attribute names. This is the last step of its first path,
/// which corresponds to the innermost folder.
pub(crate) fn category_in(attribute: &str) -> Option<String> {
    let name = attribute
        .split(',')
        .find_map(|path| path.rsplit('/').find(|step| !step.trim().is_empty()))?;
    Some(
        ESCAPES
            .iter()
            .rev()
            .fold(name.into(), |name: String, (sign, escape)| name.replace(escape, sign)),
    )
}
