//! HTML that is safe in our pages and in feed readers.

use std::{
    borrow::Cow,
    collections::HashMap,
    sync::{Arc, LazyLock, mpsc},
};

use ammonia::UrlRelative;
use html_escape::{decode_html_entities, encode_double_quoted_attribute as attribute};
use serde::{Deserialize, Serialize};
use url::Url;

/// The parser's time grows with the square of the nesting, so it gets this many tags at a time.
const TAGS_AT_ONCE: usize = 2000;
const INLINE: &str = "a b code del em i ins kbd q s small strong sub sup u";
const BLOCKS: &str =
    "blockquote br dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre table tbody td th thead tr ul";
const ANCHOR: &str = "<a href=\"";

/// HTML that runs nothing and loads nothing from others. Outside its tags it has no bare `<`,
/// and within them no bare quote in a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "sea-orm", derive(sea_orm::DeriveValueType))]
pub struct SafeHtml(String);

pub enum Route {
    AsItIs,
    To(String),
    /// The link keeps its address, and is marked as leading to no page.
    Broken,
}

impl SafeHtml {
    pub fn from_text(text: &str) -> Self {
        Self(html_escape::encode_text(&crate::text::printable(text)).into_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }

    pub(crate) fn from_escaped(html: String) -> Self {
        Self(html)
    }

    /// Returns this HTML below a line of plain `words`.
    pub fn under(&self, words: &str) -> Self {
        Self(format!("<p><em>{}</em></p>{}", html_escape::encode_text(words), self.0))
    }

    /// Returns the address of each link.
    pub fn addresses(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let links = self.0.split(ANCHOR).skip(1);
        links.filter_map(|link| Some(decode_html_entities(link.split_once('"')?.0)))
    }

    /// Returns this HTML with each link routed as `route` says of its address.
    pub fn rerouted(&self, route: impl Fn(&str) -> Route) -> Self {
        let mut parts = self.0.split(ANCHOR);
        let mut html = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (address, rest) = part.split_once('"').unwrap_or_default();
            match route(&decode_html_entities(address)) {
                Route::AsItIs => html.extend([ANCHOR, address, "\"", rest]),
                Route::To(other) => html.extend([ANCHOR, &attribute(&other), "\"", rest]),
                Route::Broken => html.extend([
                    ANCHOR,
                    address,
                    "\" title=\"No such page\" data-broken=\"\"",
                    rest,
                ]),
            }
        }
        Self(html)
    }

    /// Returns the plain text, with a line for each block.
    pub fn text(&self) -> String {
        let mut text = String::new();
        let mut rest = self.0.as_str();
        while let Some((words, tag)) = rest.split_once('<') {
            text.push_str(words);
            let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap_or_default();
            if !INLINE.split(' ').any(|inline| inline == name) {
                text.push('\n');
            }
            let mut is_quoted = false;
            let end = tag.find(|c| {
                is_quoted ^= c == '"';
                c == '>' && !is_quoted
            });
            rest = end.map_or("", |end| &tag[end + 1..]);
        }
        decode_html_entities(&(text + rest)).into_owned()
    }
}

/// Sanitizes HTML from the page at `link`. Relative links lead to that page's wiki, and every
/// heading becomes an `h3`, as on a wiki.
pub(super) fn sanitized(html: &str, link: &str) -> String {
    // Making a cleaner costs more than most cleaning does, so callers that only want plain text,
    // and pass no `link`, share this one.
    static WITHOUT_A_BASE: LazyLock<ammonia::Builder> =
        LazyLock::new(|| cleaner(UrlRelative::Deny));
    let base = Url::parse(link).and_then(|page| page.join("/"));
    let own = base.ok().map(|base| cleaner(UrlRelative::RewriteWithBase(base)));
    clean(own.as_ref().unwrap_or(&WITHOUT_A_BASE), html)
}

/// Gives the address at which we serve a picture, from the address that its author wrote.
pub type PictureAddress = Arc<dyn Fn(&str) -> String + Send + Sync>;

/// Sanitizes HTML as [`sanitized`] does, but keeps its pictures.
pub(super) fn with_pictures(html: &str, link: &str, picture: PictureAddress) -> String {
    let wiki = Url::parse(link).and_then(|page| page.join("/")).ok();
    // The filter resolves links itself, since the cleaner would resolve our pictures' addresses too.
    let mut cleaner = cleaner(UrlRelative::PassThrough);
    cleaner
        .add_tags(["img"])
        .add_tag_attributes("img", ["src", "alt", "width"])
        .set_tag_attribute_value("img", "loading", "lazy")
        .add_url_schemes(["data"])
        .attribute_filter(move |_, name, value| match name {
            "src" => Some(picture(value).into()),
            "href" => {
                let url = wiki.as_ref()?.join(value).ok().filter(|url| url.scheme() != "data");
                url.map(|url| String::from(url).into())
            }
            _ => Some(value.into()),
        });
    clean(&cleaner, html)
}

/// Returns the `src` of each element that has one of these tags.
pub(super) fn sources(html: &str, tags: &[&'static str]) -> Vec<String> {
    let (found, sources) = mpsc::channel();
    let wanted = tags.to_vec();
    let mut reader = ammonia::Builder::empty();
    reader
        .tags(tags.iter().copied().collect())
        .generic_attributes(["src"].into())
        .tag_attributes(HashMap::new())
        .url_schemes(["http", "https", "data"].into())
        .attribute_filter(move |tag, name, value| {
            // The filter also sees the attributes of tags that are removed.
            if name == "src" && wanted.contains(&tag) {
                found.send(value.to_owned()).ok()?;
            }
            None
        });
    clean(&reader, html);
    sources.try_iter().collect()
}

fn clean(cleaner: &ammonia::Builder<'_>, html: &str) -> String {
    let cuts = html.match_indices('<').step_by(TAGS_AT_ONCE).skip(1).map(|(at, _)| at);
    let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([html.len()]).collect();
    let clean: String =
        cuts.windows(2).map(|cut| cleaner.clean(&html[cut[0]..cut[1]]).to_string()).collect();
    [1, 2, 4, 5, 6].into_iter().fold(clean, |html, level| {
        html.replace(&format!("<h{level}>"), "<h3>").replace(&format!("</h{level}>"), "</h3>")
    })
}

fn cleaner(relative: UrlRelative<'static>) -> ammonia::Builder<'static> {
    let mut cleaner = ammonia::Builder::empty();
    cleaner
        .tags(INLINE.split(' ').chain(BLOCKS.split(' ')).collect())
        .add_clean_content_tags(["script", "style", "iframe"])
        .generic_attributes([].into())
        .tag_attributes(HashMap::from([("a", ["href"].into()), ("ol", ["start"].into())]))
        .url_schemes(["http", "https", "ftp", "mailto"].into())
        .url_relative(relative)
        .link_rel(Some("nofollow"));
    cleaner
}
