//! The two kinds of link that a wiki's text can hold, and the pages that links lead to.

use std::{borrow::Cow, collections::HashSet};

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use url::Url;

use super::html::SafeHtml;
use crate::{Host, PageName, Slug};

/// The most wikis on which a `[[link]]` is looked for, including the page's own.
const MOST_LOOKUP_SITES: usize = 5;
/// How many of a page's links are followed up.
const MOST_LINKS: usize = 1000;

/// These two private-use characters enclose the number that stands in for a link during rendering.
pub(super) const SET_ASIDE: char = '\u{e000}';
const CLOSE: char = '\u{e001}';

/// A link to a wiki's page.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// `[[Title]]`, which means that slug on the first of the page's [`lookup_sites`] that has it.
    Title(Slug),
    /// A reference, or a page's URL.
    Page(PageName),
}

impl Link {
    /// Returns the distinct page links in `html`, which is the rendering of the page at the URL
    /// `own`.
    pub fn all_in(html: &SafeHtml, own: &str) -> Vec<Self> {
        let links = html.addresses().filter_map(|address| Self::at(&address, own));
        let mut seen = HashSet::new();
        links.filter(|link| seen.insert(link.clone())).take(MOST_LINKS).collect()
    }

    /// Returns the link that `address` stands for, if it looks like a wiki page. `own` is the URL
    /// of the page that holds the address.
    pub fn at(address: &str, own: &str) -> Option<Self> {
        let beside = address.strip_prefix(own).and_then(|rest| rest.strip_prefix("/view/"));
        if let Some(slug) = beside.and_then(Slug::parse) {
            return Some(Self::Title(slug));
        }
        let url = Url::parse(address).ok()?;
        let steps: Vec<&str> = url.path_segments()?.filter(|step| !step.is_empty()).collect();
        let is_a_page = match steps.as_slice() {
            [file] => file.ends_with(".html"),
            // In a lineup's path, each slug follows a wiki's name, or `view` for this wiki.
            [.., wiki, _] => {
                steps.len().is_multiple_of(2) && (*wiki == "view" || wiki.contains('.'))
            }
            [] => false,
        };
        address.parse().ok().filter(|_| is_a_page).map(Self::Page)
    }

    /// Returns the pages that this link may mean, in the order in which they are tried.
    pub fn candidates(&self, lookup_sites: &[Host]) -> Vec<PageName> {
        match self {
            Self::Title(slug) => lookup_sites
                .iter()
                .map(|host| PageName { host: host.clone(), slug: slug.clone() })
                .collect(),
            Self::Page(name) => vec![name.clone()],
        }
    }
}

/// Returns the wikis on which a page's `[[links]]` are looked for: its own, then those that it was
/// forked from, the latest first.
pub fn lookup_sites(own: &Host, sources: &[Host]) -> Vec<Host> {
    let mut lookup_sites = vec![own.clone()];
    for source in sources.iter().rev() {
        if lookup_sites.len() < MOST_LOOKUP_SITES && !lookup_sites.contains(source) {
            lookup_sites.push(source.clone());
        }
    }
    lookup_sites
}

/// Returns the text with each link replaced by its label.
pub fn without_links(source: &str) -> String {
    pieces(source).map(|piece| piece.label()).collect()
}

/// The slug of each `[[link]]` in a text.
pub(crate) fn titles(source: &str) -> impl Iterator<Item = Slug> {
    pieces(source).filter_map(|piece| match piece {
        Piece::Inward { slug, .. } => Some(slug),
        _ => None,
    })
}

/// Turns both kinds of link into anchors, and calls `render` to make HTML of the rest. `link` is
/// the page's URL. As in the wiki's client, links are set aside first, so markup inside them has no
/// effect.
pub(super) fn linked(source: &str, link: &str, render: impl FnOnce(&str) -> String) -> String {
    let mut rest = String::new();
    let mut anchors = Vec::new();
    for piece in pieces(source) {
        let label = encode_text(piece.label());
        anchors.push(match piece {
            Piece::Words(words) => {
                rest.push_str(&words.replace([SET_ASIDE, CLOSE], ""));
                continue;
            }
            Piece::Inward { slug, .. } => {
                format!("<a href=\"{}/view/{slug}\">{label}</a>", attribute(link))
            }
            Piece::Outward { url, .. } => format!(
                "<a href=\"{}\" rel=\"nofollow\">{label}</a>",
                attribute(&absolute(url, link))
            ),
        });
        rest.push_str(&format!("{SET_ASIDE}{}{CLOSE}", anchors.len() - 1));
    }
    let html = render(&rest);
    let mut parts = html.split(SET_ASIDE);
    let first = parts.next().unwrap_or_default();
    let restored = parts.flat_map(|part| {
        let (number, after) = part.split_once(CLOSE).unwrap_or(("", part));
        [
            number
                .parse()
                .ok()
                .and_then(|number: usize| anchors.get(number))
                .map_or("", String::as_str),
            after,
        ]
    });
    [first].into_iter().chain(restored).collect()
}

fn absolute<'a>(url: &'a str, link: &str) -> Cow<'a, str> {
    // In the wiki's client, `http:/path` has no host and so leads to the wiki itself.
    let path = url.split_once(':').filter(|(_, path)| has_a_scheme(url) && !path.starts_with("//"));
    let url = path.map_or(url, |(_, path)| path);
    let on_the_wiki = url.starts_with('/').then(|| Url::parse(link).ok()?.join(url).ok());
    on_the_wiki.flatten().map_or(url.into(), |url| String::from(url).into())
}

enum Piece<'a> {
    Words(&'a str),
    Inward { title: &'a str, slug: Slug },
    Outward { url: &'a str, label: &'a str },
}

impl<'a> Piece<'a> {
    fn label(&self) -> &'a str {
        match self {
            Self::Words(label)
            | Self::Inward { title: label, .. }
            | Self::Outward { label, .. } => label,
        }
    }
}

fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let (piece, length) = leading_link(rest).unwrap_or_else(|| {
            let skip = first.len_utf8();
            let length = rest[skip..].find('[').map_or(rest.len(), |at| at + skip);
            (Piece::Words(&rest[..length]), length)
        });
        rest = &rest[length..];
        Some(piece)
    })
}

fn has_a_scheme(text: &str) -> bool {
    ["http:/", "https:/", "ftp://"].iter().any(|scheme| text.starts_with(scheme))
}

/// Finds the bracket that ends a link's body. An address may hold pairs of brackets of its own, as
/// in `?range[days]=7`.
fn body_length(inside: &str) -> Option<usize> {
    let mut is_in_address = has_a_scheme(inside) || inside.starts_with('/');
    let mut is_in_pair = false;
    inside.find(|c: char| {
        match c {
            '[' if is_in_address && !is_in_pair => is_in_pair = true,
            ']' if is_in_pair => is_in_pair = false,
            '[' | ']' => return true,
            _ if c.is_whitespace() => (is_in_address, is_in_pair) = (false, false),
            _ => {}
        }
        false
    })
}

fn leading_link(source: &str) -> Option<(Piece<'_>, usize)> {
    let inside = source.strip_prefix("[[").or_else(|| source.strip_prefix('['))?;
    let (body, tail) = inside.split_at(body_length(inside)?);
    if source.starts_with("[[") {
        let slug = Slug::from_title(body).filter(|_| tail.starts_with("]]"))?;
        return Some((Piece::Inward { title: body, slug }, body.len() + 4));
    }
    let (url, label) = body.split_once(char::is_whitespace).unwrap_or((body, ""));
    let is_labelled = !label.trim().is_empty();
    let is_an_address = has_a_scheme(url) || url.starts_with('/') && is_labelled;
    // `[URL](URL)` is markdown's own.
    let is_closed = tail.starts_with(']') && (is_labelled || !tail.starts_with("]("));
    let label = if is_labelled { label } else { url };
    (is_an_address && is_closed).then_some((Piece::Outward { url, label }, body.len() + 2))
}
