//! Story items as HTML that runs nothing and loads nothing.

use proptest::{prelude::*, sample::select};
use protocol::{markup, page::StoryItem};

use crate::{host, strategies::*};

const LINK: &str = "http://ann.example/view/welcome-visitors/view/seeds";

fn item(kind: &str, text: &str) -> StoryItem {
    StoryItem { kind: kind.into(), ..StoryItem::paragraph(text) }
}

fn render(kind: &str, text: &str) -> String {
    markup::render(&item(kind, text), LINK).into_string()
}

/// Reads the HTML with an independent parser, and checks every element and attribute.
fn assert_inert(html: &str) {
    const HARMLESS: &str = "root a b blockquote br code dd del div dl dt em hr i ins kbd li ol p pre q s small \
                            strong sub sup table tbody td th thead tr u ul";
    let xml = html.replace("<br>", "<br/>").replace("<hr>", "<hr/>").replace("&nbsp;", " ");
    let xml = format!("<root>{xml}</root>");
    let document =
        roxmltree::Document::parse(&xml).unwrap_or_else(|error| panic!("{error}: {html}"));
    for element in document.descendants().filter(roxmltree::Node::is_element) {
        assert!(HARMLESS.split(' ').any(|tag| element.has_tag_name(tag)), "{html}");
        for attribute in element.attributes().filter(|attribute| attribute.name() != "rel") {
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
fn wiki_links_work_in_markdown_but_not_in_its_code() {
    let html = render("markdown", "[[Cold Frame]] [https://example.com/a_b_c plan] `[[Code]]`");
    assert!(html.contains(&format!("href=\"{LINK}/view/cold-frame\"")), "{html}");
    assert!(html.contains("href=\"https://example.com/a_b_c\""), "{html}");
    assert!(html.contains("<code>[[Code]]</code>"), "{html}");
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

const KINDS: &[&str] =
    &["paragraph", "markdown", "html", "image", "reference", "code", "video", "frame"];

#[rustfmt::skip]
const SCRIPTS: &[&str] = &[
    "<script>run()</script>", "<iframe src='http://bo.example'></iframe>", "<img src=x onerror=run()>",
    "<a href='javascript:run()'>x</a>", "<a href=' JaVa\tScript:run()' onclick=run()>", "[x](javascript:run())",
    "![x](data:text/html,x)", "[http://bo.example/\"onmouseover=\"run() <b onclick=run()>x]", "[[<svg onload=run()>]]",
    "<style>*{}</style>", "<p style='background:url(x)'>", "<form action=x><button formaction=x>",
    "<math><mtext><table><mglyph><style><img src=x onerror=run()>", "<noscript><p title='</noscript><img src=x>'>",
    "<a href='http://bo.example/<h1>'>", "<base href=//bo.example>", "<meta http-equiv=refresh content=0>",
    "<a href=\"", "<h2>", "<!--", "-->", "]]>", "[[", "]]", "[http://", "]", "<", ">", "\"", "`", "\n\n", "\0", " ", "x",
];

#[test]
fn no_script_survives_in_any_type_of_item() {
    for (kind, script) in KINDS.iter().flat_map(|kind| SCRIPTS.iter().map(move |text| (kind, text)))
    {
        assert_inert(&render(kind, script));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_mixture_of_scripts_survives_either(kind in select(KINDS), text in text_of(SCRIPTS)) {
        assert_inert(&render(kind, &text));
    }
}
