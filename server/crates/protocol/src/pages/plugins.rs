//! Draws the items that need a plugin in the wiki's client. Each says what it is and leads to the
//! page on its wiki, and those that we understand also link to what they would show.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::{
    drawing::Drawing,
    markup::{caption, line, plugin_text},
    story::StoryItem,
};
use crate::roster::{self, Line};

/// How many of a roster's flags are drawn.
const MOST_FLAGS: usize = 500;

impl Drawing {
    pub(super) fn plugin(&self, item: &StoryItem) -> String {
        let source = item.text.trim();
        let drawn = match item.kind.as_str() {
            "roster" => Some(self.roster(source)),
            "map" => Some(self.map(source)),
            "frame" => self.frame(source),
            "audio" | "video" => self.player(item),
            _ => None,
        };
        let body = match drawn {
            Some(html) => format!("<div dir=\"auto\">{html}</div>"),
            None if source.is_empty() => String::new(),
            None => format!(
                "<div class=\"source\" dir=\"auto\">{}</div>",
                plugin_text(source, &self.link)
            ),
        };
        format!(
            "<div class=\"plugin\"><small>{} · <a href=\"{}\">on its wiki</a></small>{body}</div>",
            encode_text(&item.kind),
            attribute(&self.link)
        )
    }

    /// Returns a link to a web address that names the host, since its `words` do not.
    pub(super) fn outward(&self, address: &str, words: &str) -> Option<String> {
        let url = Url::parse(&self.link).and_then(|page| page.join("/")?.join(address)).ok()?;
        let host = url.host_str().filter(|_| matches!(url.scheme(), "http" | "https"))?;
        Some(format!(
            "<a href=\"{}\" rel=\"nofollow\">{words} at {}</a>",
            attribute(url.as_str()),
            encode_text(host)
        ))
    }

    fn roster(&self, source: &str) -> String {
        let origin = attribute(&self.origin);
        let mut room = MOST_FLAGS;
        let mut rows = vec![String::new()];
        for (text, line) in source.lines().map(|text| (text.trim(), Line::parse(text))) {
            match line {
                Line::Sites(sites, _) => {
                    let flags = sites.iter().take(room).map(|site| self.flag(site));
                    rows.last_mut().into_iter().for_each(|row| row.extend(flags.clone()));
                    room = room.saturating_sub(sites.len());
                }
                Line::Blank => rows.push(String::new()),
                Line::Include(roster::Include::Roster(page)) => rows.extend([
                    format!("<a href=\"{origin}/{page}/roster.html\" rel=\"nofollow\">The roster {page}</a>"),
                    String::new(),
                ]),
                _ => rows.extend([encode_text(text).into_owned(), String::new()]),
            }
        }
        rows.extend((room == 0).then(|| format!("Only the first {MOST_FLAGS} flags are shown.")));
        rows.extend(self.name.as_ref().map(|name| {
            format!("<a href=\"{origin}/{name}/roster.html\" rel=\"nofollow\">The river of these wikis</a>")
        }));
        rows.retain(|row| !row.is_empty());
        rows.join("<br>")
    }

    fn map(&self, source: &str) -> String {
        let is_for_the_plugin = |text: &&str| {
            let keyword = text.split(' ').next().unwrap_or_default();
            ["BOUNDARY", "LINEUP", "OVERLAY", "PAGE", "WEBLINK"].contains(&keyword)
        };
        let row = |text: &str| match marker(text) {
            Some((north, east, label)) => format!(
                "<a href=\"https://www.openstreetmap.org/?mlat={north}&amp;mlon={east}&amp;zoom=14\" rel=\"nofollow\">{north:.4}, {east:.4}</a> {}",
                line(label, &self.link)
            ),
            None => line(text, &self.link),
        };
        let lines = source
            .lines()
            .map(str::trim)
            .filter(|text| !text.is_empty() && !is_for_the_plugin(text));
        Vec::from_iter(lines.map(row)).join("<br>")
    }

    fn frame(&self, source: &str) -> Option<String> {
        let (first, rest) = source.split_once('\n').unwrap_or((source, ""));
        let address =
            Some(first.trim()).filter(|it| it.starts_with("http") || it.starts_with('/'))?;
        let is_for_the_plugin =
            |text: &&str| text.starts_with("HEIGHT ") || text.starts_with("SOURCE ");
        let caption =
            Vec::from_iter(rest.lines().filter(|text| !is_for_the_plugin(text))).join(" ");
        Some(format!("{} {}", self.outward(address, "Open the frame")?, line(&caption, &self.link)))
    }

    fn player(&self, item: &StoryItem) -> Option<String> {
        let address = item.text.lines().find_map(media_address)?;
        let link = self.outward(&address, &format!("Play the {}", item.kind))?;
        Some(format!("{link} {}", line(&caption(item, &item.text), &self.link)))
    }
}

/// Parses a map's line such as `52.2, 0.11 The garden`.
fn marker(text: &str) -> Option<(f64, f64, &str)> {
    let (north, rest) = text.split_once([',', ' '])?;
    let rest = rest.trim_start_matches([',', ' ']);
    let (east, label) = rest.split_once(' ').unwrap_or((rest, ""));
    let degrees = |number: &str, most: f64| {
        let degrees: f64 = number.trim_end_matches(',').parse().ok()?;
        (number.contains('.') && degrees.abs() <= most).then_some(degrees)
    };
    Some((degrees(north, 90.0)?, degrees(east, 180.0)?, label))
}

/// Returns where the recording that a line names can be played.
fn media_address(text: &str) -> Option<String> {
    let (start, key) = match Vec::from_iter(text.split_whitespace())[..] {
        [address] | ["HTML5", _, address, ..] if address.contains("//") => {
            return Some(address.into());
        }
        ["YOUTUBE", "PLAYLIST", key] => ("https://www.youtube.com/playlist?list=", key),
        ["YOUTUBE", key] | ["YOUTUBE", _, key] => ("https://www.youtube.com/watch?v=", key),
        ["VIMEO", key] => ("https://vimeo.com/", key),
        ["ARCHIVE", key] => ("https://archive.org/details/", key),
        ["TED", key] => ("https://www.ted.com/talks/", key),
        _ => return None,
    };
    const IN_A_KEY: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    Some(format!("{start}{}", utf8_percent_encode(key, IN_A_KEY)))
}
