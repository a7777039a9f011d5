//! A page's JSON as the archive stores it: compressed, with each inline picture taken out and named
//! by its hash. Putting the pictures back gives the text that the wiki served. This is a storage format.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    io,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use memchr::memmem;

use super::{
    page::Page,
    story::{RawPage, StoryItem},
};
use crate::{Malformed, json};

/// In a `data:` address, this comes before the picture.
const MARKER: &str = ";base64,";
/// A picture with fewer base64 characters than this stays in the page, where it costs less than a
/// database row.
const SHORTEST_PICTURE: usize = 512;
/// Early wikis broke a picture into lines, with this escape between them.
const LINE_BREAK: &str = "\\n";

/// The most bytes to unpack. No real page is this long, and the limit keeps a damaged one from
/// making us allocate more.
const LONGEST_UNPACKED: usize = 64 << 20;

/// Pictures by their SHA-256, in hexadecimal. A picture is stored once, however many journals and
/// forks repeat it, and counts once towards the space of each wiki that has it.
pub type Pictures = BTreeMap<String, Vec<u8>>;

/// A page's JSON in which each picture after `MARKER` is replaced by `#HASH:WIDTH;`. WIDTH is the
/// length of the picture's base64 lines, or 0 if it was one line. A `#` that the wiki itself had
/// after the marker is doubled.
#[derive(Clone, Debug, PartialEq)]
pub struct Source(String);

impl Source {
    /// Takes the pictures out of what a wiki served.
    pub fn split(body: &[u8]) -> Result<(Self, Pictures), Malformed> {
        let json = json::body_text(body)?;
        let mut text = String::with_capacity(json.len());
        let mut pictures = Pictures::new();
        // A journal repeats a picture at each edit of its caption.
        let mut seen: Vec<(&str, String)> = Vec::new();
        let finder = memmem::Finder::new(MARKER);
        let mut rest = &*json;
        while let Some(at) = finder.find(rest.as_bytes()) {
            let (before, after) = rest.split_at(at + MARKER.len());
            text.push_str(before);
            rest = after;
            let is_repeated = |(encoded, _): &&(&str, String)| {
                rest.strip_prefix(encoded).is_some_and(|after| !after.starts_with(is_base64))
            };
            if let Some((encoded, name)) = seen.iter().rev().take(16).find(is_repeated) {
                text.push_str(name);
                rest = &rest[encoded.len()..];
            } else if let Some((encoded, width, picture)) = leading_picture(rest) {
                let hash = super::picture::hash(&picture);
                let name = format!("#{hash}:{width};");
                text.push_str(&name);
                pictures.insert(hash, picture);
                seen.push((encoded, name));
                rest = &rest[encoded.len()..];
            } else if rest.starts_with('#') {
                text.push('#');
            }
        }
        text.push_str(rest);
        text.shrink_to_fit();
        Ok((Self(text), pictures))
    }

    /// Makes the source of a page that we built ourselves from the little that is known of it.
    pub fn of_json(page: &serde_json::Value) -> Self {
        Self(page.to_string().replace(";base64,#", ";base64,##"))
    }

    /// A page of plain paragraphs with no journal.
    pub fn of_paragraphs<'a>(title: &str, paragraphs: impl IntoIterator<Item = &'a str>) -> Self {
        let item = |text| serde_json::json!({"type": "paragraph", "text": text});
        let story: Vec<_> = paragraphs.into_iter().map(item).collect();
        Self::of_json(&serde_json::json!({"title": title, "story": story}))
    }

    pub fn page(&self) -> Result<Page, Malformed> {
        Page::parse(self.0.as_bytes())
    }

    /// Returns the story without markup. This is quicker than `page`, because it does not parse the
    /// journal.
    pub fn plain_text(&self) -> String {
        let raw: RawPage = json::document(&self.0, "a wiki page").unwrap_or_default();
        Page { story: StoryItem::read_all(raw.story), ..Page::default() }.plain_text()
    }

    /// Whether the page is so long that its plain text is worth storing instead of working it out
    /// each time.
    pub fn is_long(&self) -> bool {
        self.0.len() > 100_000
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the hashes of the pictures that were taken out, each once.
    pub fn picture_hashes(&self) -> Vec<String> {
        let names = self.0.split(MARKER).skip(1).filter_map(leading_name);
        BTreeSet::from_iter(names.map(|(hash, ..)| hash)).into_iter().map(String::from).collect()
    }

    /// Returns the JSON with its pictures put back. A picture that `pictures` lacks is left empty.
    pub fn joined(&self, pictures: &Pictures) -> String {
        let mut parts = self.0.split(MARKER);
        let mut json = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            json.push_str(MARKER);
            match leading_name(part) {
                Some((hash, width, rest)) => {
                    json.extend(pictures.get(hash).map(|picture| encode(picture, width)));
                    json.push_str(rest);
                }
                None => json.push_str(part.strip_prefix('#').unwrap_or(part)),
            }
        }
        json
    }

    pub fn pack(&self) -> io::Result<Vec<u8>> {
        compress(self.0.as_bytes())
    }

    pub fn unpack(packed: &[u8]) -> io::Result<Self> {
        String::from_utf8(decompress(packed)?).map(Self).map_err(io::Error::other)
    }
}

/// Compresses a story without its journal, to be stored for working out a later diff.
pub fn pack_story(story: &[StoryItem]) -> io::Result<Vec<u8>> {
    compress(&serde_json::to_vec(story)?)
}

pub fn unpack_story(packed: &[u8]) -> io::Result<Vec<StoryItem>> {
    Ok(serde_json::from_slice(&decompress(packed)?)?)
}

fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut packed = zstd::bulk::compress(bytes, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    packed.shrink_to_fit();
    Ok(packed)
}

fn decompress(packed: &[u8]) -> io::Result<Vec<u8>> {
    let length = zstd::zstd_safe::get_frame_content_size(packed).ok().flatten();
    let length = length.and_then(|length| usize::try_from(length).ok()).unwrap_or(0);
    zstd::bulk::decompress(packed, length.min(LONGEST_UNPACKED))
}

/// If `text` begins with a picture's `#HASH:WIDTH;`, returns the hash, the width and the rest of
/// the text.
pub(super) fn leading_name(text: &str) -> Option<(&str, usize, &str)> {
    let (hash, rest) = text.strip_prefix('#')?.split_at_checked(64)?;
    let (width, rest) = rest.strip_prefix(':')?.split_once(';')?;
    (!hash.starts_with('#')).then_some((hash, width.parse().ok()?, rest))
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}

/// Returns the picture at the start of `text`: its base64 as written, the width of its lines, and
/// its bytes. Returns `None` unless encoding those bytes gives exactly the same text.
fn leading_picture(text: &str) -> Option<(&str, usize, Vec<u8>)> {
    let run = |text: &str| text.bytes().take_while(|byte| is_base64(char::from(*byte))).count();
    let first_line = Some(run(text)).filter(|length| *length > 0)?;
    let (mut end, mut last_line) = (first_line, first_line);
    while last_line == first_line
        && let Some(line @ 1..) = text[end..].strip_prefix(LINE_BREAK).map(run)
    {
        end += LINE_BREAK.len() + line;
        last_line = line;
    }
    let encoded = Some(&text[..end]).filter(|encoded| encoded.len() >= SHORTEST_PICTURE)?;
    let (width, unbroken) = match end == first_line {
        true => (0, Cow::from(encoded)),
        false => (first_line, encoded.replace(LINE_BREAK, "").into()),
    };
    // This decoder refuses any padding but the one that its encoder writes.
    let picture = STANDARD.decode(&*unbroken).ok()?;
    (width == 0 || encode(&picture, width) == encoded).then_some((encoded, width, picture))
}

fn encode(picture: &[u8], width: usize) -> String {
    let encoded = STANDARD.encode(picture);
    if width == 0 {
        return encoded;
    }
    let lines = encoded.as_bytes().chunks(width).map(String::from_utf8_lossy);
    Vec::from_iter(lines).join(LINE_BREAK)
}
