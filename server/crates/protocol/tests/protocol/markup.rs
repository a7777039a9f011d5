//! Story items as HTML that runs nothing and loads nothing.

use proptest::{prelude::*, sample::select};
use protocol::{Slug, links::Link, markup, story::StoryItem};

use crate::{drawing::drawn, host, strategies::*};

pub const LINK: &str = "http://ann.example/view/welcome-visitors/view/seeds";

pub fn item(kind: &str, text: &str) -> StoryItem {
    StoryItem { kind: kind.into(), ..StoryItem::paragraph(text) }
}

fn render(kind: &str, text: &str) -> String {
    markup::render(&item(kind, text), LINK).into_string()
}

/// Reads the HTML with an independent parser, and checks every element and attribute.
fn assert_inert(html: &str) {
    assert_only(html, "", "rel")
}

/// A whole story may also have pictures that we serve, MathML, and our own wrappers.
fn assert_inert_story(html: &str) {
    let closed = |tag: &str| {
        tag.split_once(" loading=\"lazy\">")
            .map_or(tag.into(), |(tag, rest)| format!("{tag}/>{rest}"))
    };
    let html = String::from_iter(html.split_inclusive(" loading=\"lazy\">").map(closed));
    let tags = "img figure figcaption details summary math mi mo mn mrow mtext mfrac msup mspace";
    assert_only(
        &html,
        tags,
        "rel class tabindex dir alt title display stretchy lspace rspace mathvariant width",
    );
}

fn assert_only(html: &str, more_tags: &str, attributes: &str) {
    const HARMLESS: &str = "root a b blockquote br code dd del div dl dt em h3 hr i ins kbd li ol p pre q s small \
                            strong sub sup table tbody td th thead tr u ul";
    let xml = html.replace("<br>", "<br/>").replace("<hr>", "<hr/>").replace("&nbsp;", " ");
    let xml = format!("<root>{xml}</root>");
    let document =
        roxmltree::Document::parse(&xml).unwrap_or_else(|error| panic!("{error}: {html}"));
    for element in document.descendants().filter(roxmltree::Node::is_element) {
        assert!(
            HARMLESS.split(' ').chain(more_tags.split(' ')).any(|tag| element.has_tag_name(tag)),
            "{html}"
        );
        for attribute in element.attributes() {
            let is_ours = !more_tags.is_empty() && attribute.value().starts_with("/ours/");
            if is_ours || attributes.split(' ').any(|name| name == attribute.name()) {
                continue;
            }
            let scheme = attribute.value().trim().split(':').next().unwrap().to_lowercase();
            assert_eq!(attribute.name(), "href", "{html}");
            assert!(["http", "https", "mailto"].contains(&scheme.as_str()), "{html}");
        }
    }
}

#[test]
fn bodies_have_the_form_that_federated_wiki_feeds_gave() {
    assert_eq!(
        render("paragraph", "Keep a [[Cold Frame]]. See [https://example.com/frames a plan]."),
        format!(
            "Keep a <a href=\"{LINK}/view/cold-frame\">Cold Frame</a>. \
             See <a href=\"https://example.com/frames\" rel=\"nofollow\">a plan</a>."
        )
    );
    assert_eq!(render("paragraph", "Sow if soil > air, forêt"), "Sow if soil &gt; air, forêt");
    assert_eq!(render("markdown", "A **warm** bed."), "<p>A <strong>warm</strong> bed.</p>\n");
    let html = "<p>Peat &amp; sand, <i>sifted</i>.</p>";
    assert_eq!(render("html", html), html);
}

#[test]
fn brackets_that_make_no_link_stay_text() {
    for text in ["a[0] and [[open", "[javascript:run() here]", "[[海]]", "[ ]"] {
        assert_eq!(render("paragraph", text), text);
    }
}

#[test]
fn wiki_links_are_resolved_before_markdown_is() {
    let html = render(
        "markdown",
        "[[Cold *Frame*]] [https://example.com/a*b*c plan] [/assets/a.pdf paper] [http://a.example](http://b.example)",
    );
    assert!(
        html.contains(&format!("href=\"{LINK}/view/cold-frame\" rel=\"nofollow\">Cold *Frame*<")),
        "{html}"
    );
    for address in
        ["https://example.com/a*b*c", "http://ann.example/assets/a.pdf", "http://b.example"]
    {
        assert!(html.contains(&format!("href=\"{address}\"")), "{html}");
    }
}

#[test]
fn a_scheme_with_no_host_leads_to_the_wiki_itself() {
    for scheme in ["http", "https"] {
        assert_eq!(
            render("paragraph", &format!("[{scheme}:/assets/sowing.pdf plan]")),
            "<a href=\"http://ann.example/assets/sowing.pdf\" rel=\"nofollow\">plan</a>"
        );
    }
}

#[test]
fn in_markdown_a_line_break_is_a_break_and_a_bare_address_a_link() {
    assert_eq!(
        render(
            "markdown",
            "Sow\nSee https://example.com/a_b. Or www.example.org[[Beds]], not seeds.json"
        ),
        format!(
            "<p>Sow<br>\nSee <a href=\"https://example.com/a_b\" rel=\"nofollow\">https://example.com/a_b</a>. \
             Or <a href=\"http://www.example.org\" rel=\"nofollow\">www.example.org</a>\
             <a href=\"{LINK}/view/beds\" rel=\"nofollow\">Beds</a>, not seeds.json</p>\n"
        )
    );
}

#[test]
fn a_blank_line_splits_a_paragraph_and_only_closed_tags_of_emphasis_count() {
    assert_eq!(render("paragraph", "Sow.\n\n\nReap."), "<p>Sow.</p><p>Reap.</p>");
    assert_eq!(
        render("paragraph", "<i>Sow</i><br>then use <b> or <u>x</u>"),
        "<i>Sow</i><br>then use &lt;b&gt; or &lt;u&gt;x&lt;/u&gt;"
    );
}

#[test]
fn a_reference_without_a_slug_points_at_its_title_and_a_videos_orders_are_no_caption() {
    let reference = StoryItem {
        site: Some(host("bo.example")),
        title: Some("Wild Bees".into()),
        ..item("reference", "")
    };
    assert!(
        markup::render(&reference, LINK).as_str().contains("\"http://bo.example/view/wild-bees\"")
    );
    assert!(
        render("video", "START 1:20\nPruning\nYOUTUBE abc\nin May\nEND 90")
            .ends_with("</a> Pruning in May")
    );
}

#[test]
fn a_story_links_to_titles_references_and_pages_addresses() {
    let text = "[[Beds]] [[beds]] [http://bo.example/view/a/cy.example/bees x] [https://bo.example/hives.html y] [http://bo.example/a/b z]";
    let page = |name: &str| Link::Page(name.parse().unwrap());
    assert_eq!(
        markup::links(
            &[
                item("paragraph", text),
                item("code", "[[No]]"),
                item("html", "<a href='/view/soil'>s</a>")
            ],
            LINK
        ),
        [
            Link::Title(Slug::parse("beds").unwrap()),
            page("cy.example/bees"),
            page("bo.example/hives"),
            page("ann.example/soil")
        ]
    );
}

#[test]
fn headings_are_demoted_pictures_become_links_and_relative_links_lead_to_the_wiki() {
    assert_eq!(render("markdown", "# Beds").trim(), "<p><strong>Beds</strong></p>");
    let html = render("markdown", "![a bed](/assets/bed.png)");
    assert!(html.contains("<a href=\"http://ann.example/assets/bed.png\""), "{html}");
}

#[test]
fn a_reference_links_to_its_page_and_other_types_say_what_they_are() {
    let reference = StoryItem {
        site: Some(host("bo.example")),
        slug: Some("bees".into()),
        title: Some("<Bees>".into()),
        ..item("reference", "They dance.")
    };
    assert_eq!(
        markup::render(&reference, LINK).as_str(),
        "<a href=\"http://bo.example/view/bees\" rel=\"nofollow\">&lt;Bees&gt;</a> – They dance."
    );
    assert_eq!(render("code", "a < b"), "<pre><code>a &lt; b</code></pre>");
    assert_eq!(render("<map>", "52, 4"), "<em>&lt;map&gt;:</em> 52, 4");
    assert!(render("video", "YOUTUBE abc\nPruning").ends_with("Play the video</a> Pruning"));
}

#[test]
fn plain_text_keeps_words_apart_and_drops_scripts() {
    let html = "<h1>Beds</h1>Peat &amp; sand<script>run()</script><p>[[Cold Frame]]";
    assert_eq!(markup::plain_text(&item("html", html)), "Beds Peat & sand Cold Frame");
    assert_eq!(markup::plain_text(&item("markdown", "* one\n* **two**")), "one two");
}

const KINDS: &[&str] = &[
    "paragraph",
    "markdown",
    "html",
    "image",
    "reference",
    "code",
    "video",
    "frame",
    "audio",
    "map",
    "roster",
    "math",
    "graphviz",
];

#[rustfmt::skip]
const SCRIPTS: &[&str] = &[
    "<script>run()</script>", "<iframe src='http://bo.example'></iframe>", "<img src=x onerror=run()>",
    "<a href='javascript:run()'>x</a>", "<a href=' JaVa\tScript:run()' onclick=run()>", "[x](javascript:run())",
    "![x](data:text/html,x)", "[http://bo.example/\"onmouseover=\"run() <b onclick=run()>x]", "[[<svg onload=run()>]]",
    "<style>*{}</style>", "<p style='background:url(x)'>", "<form action=x><button formaction=x>",
    "<math><mtext><table><mglyph><style><img src=x onerror=run()>", "<noscript><p title='</noscript><img src=x>'>",
    "<a href='http://bo.example/<h1>'>", "<base href=//bo.example>", "<meta http-equiv=refresh content=0>",
    "\\(\\href{javascript:run()}{x}\\)", "\\(\\text{<script>run()</script>}\\)", "HTML5 mp4 javascript://x/%0arun()", "<a href=' data:text/html,x'>x</a>",
    "<video src='javascript:run()'>", "YOUTUBE \"onclick=run()", "1.5, 2.5 ",
    "<a href=\"", "<h2>", "<i>", "</i>", "<br>", "\u{e000}0\u{e001}", "www.a.example", "<!--", "-->", "]]>", "[[", "]]", "[http://", "]", "<", ">", "\"", "`", "\n\n", "\0", " ", "x",
];

#[test]
fn no_script_survives_in_any_type_of_item() {
    for (kind, script) in KINDS.iter().flat_map(|kind| SCRIPTS.iter().map(move |text| (kind, text)))
    {
        assert_inert(&render(kind, script));
        assert_inert_story(&drawn(&[item(kind, script)]));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_mixture_of_scripts_survives_either(kind in select(KINDS), text in text_of(SCRIPTS)) {
        assert_inert(&render(kind, &text));
        assert_inert_story(&drawn(&[item(kind, &text)]));
    }
}
