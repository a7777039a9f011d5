//! Renders the text of story items, for quoting and as plain text. `drawing` adds the pictures and
//! plugins that a whole page shows.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};

use super::{
    html::{SafeHtml, sanitized},
    links::{Link, SET_ASIDE, linked, without_links},
    story::StoryItem,
};
use crate::{Slug, text};

/// How much of a story item is quoted, in characters.
pub(super) const LONGEST_QUOTE: usize = 1500;
const LONGEST_PLUGIN_QUOTE: usize = 280;

impl StoryItem {
    pub fn has_content(&self) -> bool {
        match self.kind.as_str() {
            "factory" | "pagefold" => false,
            "image" => true,
            "reference" | "federatedWiki" => self.site.is_some() || !self.text.trim().is_empty(),
            "html" => self.may_embed_pictures() || !plain_text(self).is_empty(),
            _ => !self.text.trim().is_empty(),
        }
    }
}

/// Quotes an item of the page at `link`. Wiki links open beside that page.
pub fn render(item: &StoryItem, link: &str) -> SafeHtml {
    quote(item, link, LONGEST_QUOTE)
}

/// Renders Markdown that the operator or the manual has, tables included. Links to other files lose
/// their addresses, since only the repository has those.
pub fn document(markdown: &str) -> SafeHtml {
    let mut is_dropped = false;
    let events =
        Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                is_dropped = !["http:", "https:", "mailto:", "/"]
                    .iter()
                    .any(|start| dest_url.starts_with(start));
                (!is_dropped).then_some(event)
            }
            Event::End(TagEnd::Link) if is_dropped => None,
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            event => Some(event),
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    SafeHtml::from_escaped(html)
}

/// Renders at most `most` characters of the item's source.
pub(super) fn quote(item: &StoryItem, link: &str, most: usize) -> SafeHtml {
    let html = match render_known(item, &cut(item.text.trim(), most), link) {
        Some(html) if (item.is_picture() || item.may_embed_pictures()) && has_no_words(&html) => {
            "<em>A picture</em>".into()
        }
        // A wiki's headings would muddle the outline of the page that quotes them.
        Some(html) => html.replace("<h3>", "<p><strong>").replace("</h3>", "</strong></p>"),
        None => match cut(item.text.trim(), most.min(LONGEST_PLUGIN_QUOTE)) {
            source if source.is_empty() => format!("<em>{}</em>", encode_text(&item.kind)),
            source => format!("<em>{}:</em> {}", encode_text(&item.kind), line(&source, link)),
        },
    };
    SafeHtml::from_escaped(text::printable(&html).into_owned())
}

fn has_no_words(html: &str) -> bool {
    SafeHtml::from_escaped(html.into()).text().trim().is_empty()
}

/// Shortens `source`, but avoids cutting inside a link, whose brackets would then show.
fn cut(source: &str, most: usize) -> String {
    let kept = text::shorten(source, most);
    match kept.rfind(['[', ']']) {
        Some(at) if kept != source && at > kept.len() / 2 && kept[at..].starts_with('[') => {
            format!("{}…", kept[..at].trim_end_matches(['[', ' ']))
        }
        _ => kept,
    }
}

/// The wiki pages that a story links to, each once.
pub fn links(items: &[StoryItem], link: &str) -> Vec<Link> {
    let may_link = |item: &&StoryItem| {
        item.is_reference() || item.text.contains(['[', '/']) || item.text.contains("href")
    };
    let items =
        items.iter().filter(may_link).filter(|it| !matches!(&*it.kind, "factory" | "pagefold"));
    let html = |item: &StoryItem| {
        let source = item.text.trim();
        render_known(item, source, link).unwrap_or_else(|| plugin_text(source, link))
    };
    Link::all_in(&SafeHtml::from_escaped(items.map(html).collect()), link)
}

/// The words of an item, without markup, on one line.
pub fn plain_text(item: &StoryItem) -> String {
    let words = match item.kind.as_str() {
        "code" => item.text.clone(),
        "reference" => {
            format!("{} – {}", item.title.as_deref().unwrap_or_default(), without_links(&item.text))
        }
        "video" | "audio" => without_links(&caption(item, &item.text)),
        // The author wrote no HTML tags, so the sanitizer is not needed.
        "markdown" if !item.text.contains('<') => {
            SafeHtml::from_escaped(linked(&item.text, "", markdown)).text()
        }
        "html" | "image" | "markdown" => {
            SafeHtml::from_escaped(render_known(item, &item.text, "").unwrap_or_default()).text()
        }
        _ if item.text.contains('<') => SafeHtml::from_escaped(line(&item.text, "")).text(),
        _ => without_links(&item.text),
    };
    text::one_line(&text::printable(&words))
}

/// Renders an item of a known type. Returns `None` for a type that only its plugin can draw.
pub(super) fn render_known(item: &StoryItem, source: &str, link: &str) -> Option<String> {
    Some(match item.kind.as_str() {
        "paragraph" => {
            let paragraphs: Vec<&str> =
                source.split("\n\n").map(str::trim).filter(|text| !text.is_empty()).collect();
            match paragraphs.len() {
                0 | 1 => line(source, link),
                _ => paragraphs.iter().map(|text| format!("<p>{}</p>", line(text, link))).collect(),
            }
        }
        "markdown" => sanitized(&linked(source, link, markdown), link),
        "html" | "image" => sanitized(&linked(source, link, str::to_owned), link),
        "code" => format!("<pre><code>{}</code></pre>", encode_text(source)),
        "reference" | "federatedWiki" => reference(item, source, link),
        "video" | "audio" => {
            let page = attribute(link);
            let kind = &item.kind;
            format!("<a href=\"{page}\">Play the {kind}</a> {}", line(&caption(item, source), link))
        }
        _ => return None,
    })
}

/// Returns the HTML of a `markdown` or `html` item, or of a caption, before it is sanitized.
pub(super) fn as_written(item: &StoryItem, link: &str) -> String {
    match item.kind.as_str() {
        "markdown" => linked(item.text.trim(), link, |source| to_html(markdown_events(source))),
        _ => linked(item.text.trim(), link, str::to_owned),
    }
}

/// Renders the source of a plugin's item, with its links.
pub(super) fn plugin_text(source: &str, link: &str) -> String {
    linked(source, link, |words| inline_tags(with_bare_urls(words), link))
}

pub(super) fn line(source: &str, link: &str) -> String {
    linked(source, link, |words| inline_tags(encode_text(words).into_owned(), link))
}

/// Restores a few inline tags in escaped text, because early wikis let a paragraph hold HTML and
/// old pages still do. An unclosed tag in mid-text is more likely being talked about, so it stays
/// text.
fn inline_tags(mut escaped: String, link: &str) -> String {
    let length = escaped.len();
    if escaped.contains("&lt;") {
        escaped = escaped.replace("&lt;br&gt;", "<br>").replace("&lt;br/&gt;", "<br>");
        for tag in ["b", "i", "em", "strong"] {
            let (open, close) = (format!("&lt;{tag}&gt;"), format!("&lt;/{tag}&gt;"));
            if escaped.starts_with(&open)
                || escaped.matches(&open).count() == escaped.matches(&close).count()
            {
                escaped = escaped
                    .replace(&open, &format!("<{tag}>"))
                    .replace(&close, &format!("</{tag}>"));
            }
        }
    }
    if escaped.len() == length { escaped } else { sanitized(&escaped, link) }
}

/// Returns the text of a video or audio item without the lines that tell the player what to play.
pub(super) fn caption(item: &StoryItem, source: &str) -> String {
    let is_capitals = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b',')
    };
    let is_key = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-/+:".contains(&byte))
    };
    let is_for_the_player = |line: &&str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [address] => item.kind == "audio" && address.contains("//"),
        _ if item.kind == "audio" => false,
        ["HTML5", _, _, ..] => true,
        [player, key] => player.len() >= 3 && is_capitals(player) && is_key(key),
        [player, options, key] => {
            player.len() >= 3 && is_capitals(player) && is_capitals(options) && is_key(key)
        }
        _ => false,
    };
    let written = source.lines().filter(|line| !is_for_the_player(line));
    Vec::from_iter(written).join(" ").replace("(double-click to edit caption)", "").trim().into()
}

fn reference(item: &StoryItem, synopsis: &str, link: &str) -> String {
    let slug = item
        .slug
        .as_deref()
        .and_then(Slug::parse)
        .or_else(|| Slug::from_title(item.title.as_deref()?));
    let slug = slug.as_ref().map_or("welcome-visitors", Slug::as_str);
    let target = match &item.site {
        Some(site) => format!("http://{site}/view/{slug}"),
        None if item.title.is_some() => format!("{link}/view/{slug}"),
        None => return line(synopsis, link),
    };
    let title = encode_text(item.title.as_deref().unwrap_or(slug));
    let dash = if synopsis.is_empty() { "" } else { " – " };
    format!(
        "<a href=\"{}\" rel=\"nofollow\">{title}</a>{dash}{}",
        attribute(&target),
        line(synopsis, &target)
    )
}

/// Renders Markdown with each picture as a link.
fn markdown(source: &str) -> String {
    to_html(markdown_events(source).map(|event| match event {
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        other => other,
    }))
}

fn to_html<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Parses GitHub-flavoured Markdown, in which a single newline is a line break.
fn markdown_events(source: &str) -> impl Iterator<Item = Event<'_>> {
    let mut verbatim_depth = 0;
    let options =
        Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    TextMergeStream::new(Parser::new_ext(source, options)).map(move |event| match event {
        Event::Start(Tag::CodeBlock(_) | Tag::Link { .. } | Tag::Image { .. }) => {
            verbatim_depth += 1;
            event
        }
        Event::End(TagEnd::CodeBlock | TagEnd::Link | TagEnd::Image) => {
            verbatim_depth -= 1;
            event
        }
        Event::SoftBreak => Event::HardBreak,
        Event::TaskListMarker(done) => Event::Text(if done { "☑ " } else { "☐ " }.into()),
        Event::Text(words) if verbatim_depth == 0 => {
            Event::InlineHtml(with_bare_urls(&words).into())
        }
        other => other,
    })
}

fn with_bare_urls(words: &str) -> String {
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false);
    let span = |span: linkify::Span<'_>| {
        let words = span.as_str();
        let starts = |start| span.as_str().starts_with(start);
        let scheme = match span.kind() {
            Some(LinkKind::Email) => "mailto:",
            Some(LinkKind::Url) if starts("www.") => "http://",
            Some(LinkKind::Url) if starts("http://") || starts("https://") || starts("ftp://") => {
                ""
            }
            _ => return encode_text(words).into_owned(),
        };
        format!(
            "<a href=\"{scheme}{}\" rel=\"nofollow\">{}</a>",
            attribute(words),
            encode_text(words)
        )
    };
    // An address ends where a link that was set aside begins.
    words
        .split_inclusive(SET_ASIDE)
        .flat_map(|part| {
            let words = part.trim_end_matches(SET_ASIDE);
            finder.spans(words).map(span).chain([part[words.len()..].to_owned()])
        })
        .collect()
}
