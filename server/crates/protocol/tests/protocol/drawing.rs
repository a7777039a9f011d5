//! A whole story, as its author saw it.

use std::sync::Arc;

use protocol::{
    Scheme,
    changes::{Change, between},
    drawing::Drawing,
    page::Page,
    picture::{Holders, fingerprint},
    story::StoryItem,
};
use serde_json::{Value, json};

use crate::{
    host,
    markup::{LINK, item},
};

pub fn drawn(items: &[StoryItem]) -> String {
    let drawing = Drawing {
        link: LINK.into(),
        name: "ann.example/seeds".parse().ok(),
        origin: "/ours".into(),
        picture: Arc::new(|address| format!("/ours/{}", fingerprint(address))),
    };
    drawing.story(items).into_string()
}

fn parsed(item: Value) -> StoryItem {
    Page::parse(json!({"story": [item]}).to_string().as_bytes()).unwrap().story.remove(0)
}

#[track_caller]
fn assert_draws(item: StoryItem, parts: &[&str]) {
    let html = drawn(&[item]);
    for part in parts {
        assert!(html.contains(part), "{part} is not in {html}");
    }
}

fn picture(address: &str) -> String {
    format!("src=\"/ours/{}\"", fingerprint(address))
}

#[test]
fn pictures_in_html_and_markdown_are_drawn_from_our_own_addresses() {
    let address = "https://far.example/a.png?size=2&b=1";
    for (kind, text) in [
        ("html", format!("<center><IMG SRC='{}'></center>", address.replace('&', "&amp;"))),
        ("markdown", format!("![a bed]({address})")),
    ] {
        assert_eq!(item(kind, &text).picture_addresses(), [address]);
        assert_draws(item(kind, &text), &[&picture(address)]);
    }
}

#[test]
fn what_is_removed_from_html_leaves_a_note_and_a_link() {
    let frame = item("html", "<iframe src='//films.example/1'></iframe>");
    assert_draws(frame, &["A frame is left out", "href=\"http://films.example/1\"", LINK]);
    let form = item(
        "html",
        r#"<form action="/new"><input name="title" size="45"><img src="/a.png"></form>"#,
    );
    assert_draws(form, &[&format!("A form is left out here. <a href=\"{LINK}\">")]);
    assert!(!drawn(&[item("markdown", "Write `<form>`.")]).contains("left out"));
}

#[test]
fn an_address_may_hold_brackets_and_an_early_reference_is_a_link() {
    let link = item("paragraph", "[https://x.example/q?range[days]=7 chart] and [[Beds]]");
    assert_draws(
        link,
        &["href=\"https://x.example/q?range[days]=7\" rel=\"nofollow\">chart</a>", ">Beds</a>"],
    );
    let early = json!({"type": "federatedWiki", "site": "bo.example", "title": "Bees", "text": "They hum."});
    assert_draws(
        parsed(early),
        &["/ours/flags/bo.example", "http://bo.example/view/bees", ">Bees</a> – They hum."],
    );
}

#[test]
fn a_diagram_is_its_stored_drawing_as_a_picture() {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='100%'><script>run()</script></svg>";
    let diagram = parsed(json!({"type": "graphviz", "text": "digraph { a -> b }", "svg": svg}));
    let address = diagram.address.clone().unwrap();
    assert_eq!(protocol::picture::inline_bytes(&address).unwrap(), svg.as_bytes());
    assert!(!drawn(std::slice::from_ref(&diagram)).contains("run()"));
    assert_draws(diagram, &[&picture(&address), "a -&gt; b"]);
    assert_draws(item("graphviz", "DOT FROM here"), &["DOT FROM here", LINK]);
}

#[test]
fn maths_is_mathml_and_a_formula_that_cannot_be_read_stays_text() {
    let text = "Of \\(n\\) [[Coins]]\n\\[ {n \\choose k} p^k \\] but \\(\\nosuch <\\)";
    assert_draws(
        item("mathjax", text),
        &[
            "<math><mi>n</mi></math>",
            "display=\"block\"",
            "<mfrac",
            ">Coins</a>",
            "<code>\\nosuch &lt;</code>",
        ],
    );
    for (open, close) in
        [("{", "}"), ("\\sqrt ", ""), ("\\left(", "\\right)"), ("\\sqrt[", "]x"), ("\\frac1", "")]
    {
        for depth in [99, 200, 20_000] {
            let deep = format!("\\({}x{}\\)", open.repeat(depth), close.repeat(depth));
            assert_draws(item("math", &deep), &["x"]);
        }
    }
}

#[test]
fn rosters_maps_frames_and_recordings_link_to_what_they_would_show() {
    let roster = item("roster", "Growers\nbo.example\nROSTER cy.example/all");
    assert_draws(
        roster,
        &[
            "Growers",
            "/ours/flags/bo.example",
            "/ours/cy.example/all/roster.html",
            "/ours/ann.example/seeds/roster.html",
        ],
    );
    assert_draws(
        item("map", "The plot\n52.5, -1.25 [[Shed]]\nBOUNDARY 1.0, 2.0"),
        &["The plot", "mlat=52.5&amp;mlon=-1.25", ">Shed</a>"],
    );
    assert_draws(
        item("frame", "/assets/plan.html\nHEIGHT 300\nThe plan"),
        &["\"http://ann.example/assets/plan.html\"", "</a> The plan"],
    );
    assert_draws(
        item("audio", "https://far.example/a.mp3\nA wren"),
        &["Play the audio at far.example</a> A wren"],
    );
    let video = item("video", "YOUTUBE a-b_c\n(double-click to edit caption)");
    assert_draws(video, &["https://www.youtube.com/watch?v=a-b_c", "youtube.com</a> </div>"]);
    assert_draws(item("code", "  indented\nnot"), &["<code>  indented"]);
    assert_draws(item("chart", ""), &["chart", LINK]);
}

#[test]
fn a_diff_shows_a_changed_picture_and_a_changed_address() {
    let changes = |before: Value, after: Value| {
        let [before, after] =
            [before, after].map(|item| StoryItem { id: "a".into(), ..parsed(item) });
        between(&[&before], &[&after], 10).list
    };
    let replaced = || Change::Picture {
        before: Some(fingerprint("/a.png")),
        after: Some(fingerprint("/b.png")),
    };
    let image = |url| json!({"type": "image", "url": url, "text": "A bed."});
    assert_eq!(changes(image("/a.png"), image("/b.png")), [replaced()]);
    let html = |url| json!({"type": "html", "text": format!("<img src='{url}'>")});
    assert_eq!(changes(html("/a.png"), html("/b.png")), [replaced()]);
    let prose = |text| json!({"type": "markdown", "text": text});
    assert_eq!(
        changes(prose("See [it](http://a.example/1)"), prose("Read [it](http://a.example/2)")),
        [
            Change::Changed { before: "See it".into(), after: "Read it".into() },
            Change::Link {
                before: "http://a.example/1".into(),
                after: "http://a.example/2".into()
            }
        ]
    );
}

#[test]
fn an_assets_file_is_always_inside_the_assets_folder() {
    let holders = Holders {
        own: host("ann.example"),
        scheme: Scheme::Http,
        others: vec![host("bo.example")],
    };
    for (address, path) in [
        ("/assets/beds/a%20b.png?v=2", Some("assets/beds/a b.png")),
        ("https://ann.example/assets/x/../a.png", Some("assets/a.png")),
        ("/assets/../pages/a", None),
        ("/assets/%2e%2e/%2e%2e/a.png", None),
        ("/assets/..%2f..%2fa.png", None),
        ("/assets/..%5c..%5ca.png", None),
        ("/assets//a.png", None),
        ("/assets/a%00.png", None),
        ("/assets/c:a.png", None),
        ("http://bo.example/assets/a.png", None),
    ] {
        assert_eq!(holders.file_path(address).as_deref(), path, "{address}");
    }
}
