//! Story items as HTML that is safe in our pages and in feed readers, and as plain text.

use std::{borrow::Cow, collections::HashMap, fmt::Write as _};

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Slug, page::StoryItem, text};

/// How much of a story item is rendered, in characters.
const LONGEST_OPENING: usize = 1500;

/// HTML that runs nothing and loads nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "sea-orm", derive(sea_orm::DeriveValueType))]
pub struct SafeHtml(String);

impl SafeHtml {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }

    pub(crate) fn from_escaped(html: String) -> Self {
        Self(html)
    }
}

/// Renders an item of the page at `link`. Wiki links open beside that page.
pub fn render(item: &StoryItem, link: &str) -> SafeHtml {
    let source = text::shorten(item.text.trim(), LONGEST_OPENING);
    let html = match item.kind.as_str() {
        "paragraph" => linked(&source, link, encode_text),
        "markdown" => sanitized(&markdown(&source, link), link),
        "html" => sanitized(&linked(&source, link, Cow::from), link),
        "code" => format!("<pre><code>{}</code></pre>", encode_text(&source)),
        "image" if source.is_empty() => "<em>A picture</em>".into(),
        "image" => sanitized(&linked(&source, link, Cow::from), link),
        "reference" => reference(item, &source, link),
        "video" | "audio" => {
            // The first line is the player's key, and the rest its caption.
            let caption = source.split_once('\n').map_or("", |(_, caption)| caption);
            let (page, kind) = (attribute(link), &item.kind);
            format!("<a href=\"{page}\">Play the {kind}</a> {}", linked(caption, link, encode_text))
        }
        kind => format!(
            "<em>{}:</em> {}",
            encode_text(kind),
            linked(&text::shorten(&source, 280), link, encode_text)
        ),
    };
    SafeHtml(text::printable(&html).into_owned())
}

/// The words of an item, without markup.
pub fn plain_text(item: &StoryItem) -> String {
    let words = match item.kind.as_str() {
        "html" | "image" => without_tags(&item.text),
        "markdown" => without_tags(&markdown(&item.text, "")),
        "reference" => format!("{} – {}", item.title.as_deref().unwrap_or_default(), item.text),
        _ => item.text.clone(),
    };
    let words: String = pieces(&words).map(|piece| piece.label()).collect();
    text::printable(&words).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without_tags(html: &str) -> String {
    // The parser's time grows with the square of the nesting, so it gets a bounded input.
    let mut html = text::shorten(html, 20_000);
    for block in ["<p", "<br", "<li", "<td", "<div", "<h", "</h"] {
        html = html.replace(block, &format!(" {block}"));
    }
    let mut cleaner = ammonia::Builder::empty();
    cleaner.add_clean_content_tags(["script", "style", "iframe"]);
    html_escape::decode_html_entities(&cleaner.clean(&html).to_string()).into_owned()
}

fn reference(item: &StoryItem, synopsis: &str, link: &str) -> String {
    let slug = item.slug.as_deref().and_then(Slug::parse);
    let slug = slug.as_ref().map_or("welcome-visitors", Slug::as_str);
    let Some(site) = &item.site else {
        return linked(synopsis, link, encode_text);
    };
    let target = format!("http://{site}/view/{slug}");
    let title = encode_text(item.title.as_deref().unwrap_or(slug));
    let dash = if synopsis.is_empty() { "" } else { " – " };
    format!(
        "<a href=\"{target}\" rel=\"nofollow\">{title}</a>{dash}{}",
        linked(synopsis, &target, encode_text)
    )
}

fn markdown(source: &str, link: &str) -> String {
    let mut verbatim_depth = 0;
    let options =
        Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    let events = TextMergeStream::new(Parser::new_ext(source, options)).map(|event| match event {
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            verbatim_depth += 1;
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::Start(Tag::CodeBlock(_) | Tag::Link { .. }) => {
            verbatim_depth += 1;
            event
        }
        Event::End(end @ (TagEnd::CodeBlock | TagEnd::Link | TagEnd::Image)) => {
            verbatim_depth -= 1;
            Event::End(if end == TagEnd::Image { TagEnd::Link } else { end })
        }
        Event::TaskListMarker(done) => Event::Text(if done { "☑ " } else { "☐ " }.into()),
        Event::Text(words) if verbatim_depth == 0 => {
            Event::InlineHtml(linked(&words, link, encode_text).into())
        }
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn sanitized(html: &str, link: &str) -> String {
    const TAGS: &str = "a b blockquote br code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i ins kbd li ol p pre \
                        q s small strong sub sup table tbody td th thead tr u ul";
    let relative = Url::parse(link).and_then(|page| page.join("/"));
    let html = ammonia::Builder::empty()
        .tags(TAGS.split_whitespace().collect())
        .add_clean_content_tags(["script", "style", "iframe"])
        .generic_attributes([].into())
        .tag_attributes(HashMap::from([("a", ["href"].into())]))
        .url_schemes(["http", "https", "mailto"].into())
        .url_relative(
            relative.map_or(ammonia::UrlRelative::Deny, ammonia::UrlRelative::RewriteWithBase),
        )
        .link_rel(Some("nofollow"))
        .clean(html)
        .to_string();
    // A wiki's headings would muddle the outline of the page that quotes them. Text has no bare "<".
    (1..=6).fold(html, |html, level| {
        html.replace(&format!("<h{level}>"), "<p><strong>")
            .replace(&format!("</h{level}>"), "</strong></p>")
    })
}

/// Turns both kinds of wiki link into anchors, and passes all else through `escape`.
fn linked<'a>(source: &'a str, link: &str, escape: fn(&'a str) -> Cow<'a, str>) -> String {
    let mut html = String::new();
    for piece in pieces(source) {
        let label = escape(piece.label());
        let _infallible = match piece {
            Piece::Inward { slug, .. } => {
                write!(html, "<a href=\"{}/view/{slug}\">{label}</a>", attribute(link))
            }
            Piece::Outward { url, .. } => {
                write!(html, "<a href=\"{}\" rel=\"nofollow\">{label}</a>", attribute(url))
            }
            Piece::Words(_) => html.write_str(&label),
        };
    }
    html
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

fn leading_link(source: &str) -> Option<(Piece<'_>, usize)> {
    let inside = source.strip_prefix("[[").or_else(|| source.strip_prefix('['))?;
    let (body, tail) = inside.split_at(inside.find(['[', ']'])?);
    if source.starts_with("[[") {
        let slug = Slug::from_title(body).filter(|_| tail.starts_with("]]"))?;
        return Some((Piece::Inward { title: body, slug }, body.len() + 4));
    }
    let (url, label) = body.split_once(char::is_whitespace).unwrap_or((body, body));
    let is_web = url.starts_with("http://") || url.starts_with("https://");
    let label = if label.trim().is_empty() { url } else { label };
    (is_web && tail.starts_with(']')).then_some((Piece::Outward { url, label }, body.len() + 2))
}
