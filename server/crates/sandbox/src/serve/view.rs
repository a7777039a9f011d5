//! A page as plain HTML, so that a link from the demo's river opens something readable.

use html_escape::encode_text;
use protocol::{Host, markup, page::Page};

use crate::world::{behaviour::Answer, wiki::Wiki};

const STYLE: &str = "body{margin:0;background:#eee;color:#222;font:17px/1.5 system-ui,sans-serif}\
    main{box-sizing:border-box;max-width:34rem;min-height:100vh;margin:auto;padding:1.5rem 2rem;\
    background:#fff;overflow-wrap:anywhere}h1{font-size:1.5rem}h1 img{vertical-align:-.4rem}\
    section{margin:1em 0}pre{overflow:auto}footer{margin-top:3rem;color:#666;font-size:.85rem}";
/// The content security policy. It is strict because a loaded folder of wikis holds other people's
/// HTML.
const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'";
const MOST_LISTED: usize = 200;

pub(super) fn page(host: &Host, wiki: &Wiki, slug: &str) -> Answer {
    let page = wiki.body(slug).and_then(|body| Page::parse(&body).ok());
    let (status, title, story) = match &page {
        Some(page) => (200, page.title.as_deref().unwrap_or(slug), story(host, page, slug)),
        None if slug == "welcome-visitors" => (200, "Welcome Visitors", index(wiki)),
        None => (404, slug, format!("<p>Nobody has written this page yet.</p>{}", index(wiki))),
    };
    let title = encode_text(title);
    let html = format!(
        "<!DOCTYPE html><html lang=en><meta charset=utf-8>\
         <meta name=viewport content=\"width=device-width\"><title>{title}</title>\
         <link rel=icon href=/favicon.png><style>{STYLE}</style>\
         <main><h1><img src=/favicon.png alt=\"\" width=32 height=32> {title}</h1>{story}\
         <footer><a href=/>{host}</a> is a simulated wiki in Tributary's sandbox.</footer></main>"
    );
    Answer::html(html).with_status(status).header("content-security-policy", POLICY)
}

fn story(host: &Host, page: &Page, slug: &str) -> String {
    let link = format!("http://{host}/view/{slug}");
    let items = page.story.iter().filter(|item| item.has_content());
    items
        .map(|item| format!("<section>{}</section>", markup::render(item, &link).as_str()))
        .collect()
}

fn index(wiki: &Wiki) -> String {
    let slugs = wiki.slugs().filter_map(protocol::Slug::parse).take(MOST_LISTED);
    let links: String = slugs.map(|slug| format!("<li><a href=/view/{slug}>{slug}</a>")).collect();
    format!("<ul>{links}</ul>")
}
