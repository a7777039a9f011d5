//! Feeds and reading lists, read back by independent parsers.

use proptest::prelude::*;
use protocol::{
    Scheme, Timestamp,
    feeds::{
        Entry, Source, hub,
        opml::{self, Outline, ReadingList},
        river::{Callback, River},
        rss::{self, Channel, Subject},
    },
    import::SiteList,
    markup,
    story::StoryItem,
    text::printable,
};
use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::{host, strategies::*};

const PUBLIC_URL: &str = "https://river.example";

fn entry(site: &str, text: &str) -> Entry {
    let link = format!("http://{site}/view/welcome-visitors/view/seeds");
    Entry {
        source: Source { host: host(site), scheme: Scheme::Http },
        guid: format!("http://{site}/seeds.html#1700000000000"),
        title: text.into(),
        body: markup::render(&StoryItem::paragraph(text), &link),
        link,
        at: Timestamp(1_700_000_000_000),
    }
}

fn site_feed(entry: &Entry) -> String {
    let hub = "http://hub.example:5337/ping".parse().unwrap();
    let subject = Subject::Site(&entry.source);
    let channel = Channel { subject, public_url: PUBLIC_URL, path: "/rss.xml", hub: Some(&hub) };
    String::from_utf8(rss::write(&channel, std::slice::from_ref(entry)).unwrap()).unwrap()
}

fn reading_list(title: &str, category: &str) -> String {
    let source = entry("ann.example:3000", "").source;
    let outlines = vec![Outline { source, active: Some(true), category: Some(category.into()) }];
    let list =
        ReadingList { title: title.into(), outlines, has_folders: true, ..ReadingList::default() };
    String::from_utf8(opml::write(&list, PUBLIC_URL).unwrap()).unwrap()
}

fn child<'a>(within: Node<'a, 'a>, name: &str) -> Node<'a, 'a> {
    within.descendants().find(|node| node.has_tag_name(name)).unwrap()
}

#[test]
fn a_feed_reader_finds_the_item_the_flag_and_the_hub() {
    let entry = entry("ann.example", "Peas & beans");
    let xml = site_feed(&entry);
    let feed = feed_rs::parser::parse(xml.as_bytes()).unwrap();
    assert_eq!(feed.logo.unwrap().uri, "http://ann.example/favicon.png");
    let read = &feed.entries[0];
    assert_eq!((&read.id, &read.links[0].href), (&entry.guid, &entry.link));
    assert_eq!(read.title.as_ref().unwrap().content, "Peas & beans");
    assert_eq!(read.published.unwrap().timestamp_millis(), entry.at.0);
    let document = Document::parse(&xml).unwrap();
    let cloud: Vec<_> =
        child(document.root(), "cloud").attributes().map(|found| found.value()).collect();
    assert_eq!(cloud, ["hub.example", "5337", "/pleaseNotify", "", "http-post"]);
}

#[test]
fn a_rivers_feed_names_each_items_wiki_and_gives_an_undated_item_no_date() {
    let subject = Subject::River { title: "Gardeners", link: PUBLIC_URL };
    let channel = Channel { subject, public_url: PUBLIC_URL, path: "/river.xml?a&b", hub: None };
    let entries = [Entry { at: Timestamp::UNDATED, ..entry("ann.example", "Seeds") }];
    let xml = String::from_utf8(rss::write(&channel, &entries).unwrap()).unwrap();
    let document = Document::parse(&xml).unwrap();
    let item = child(document.root(), "item");
    assert_eq!(
        child(item, "source").attribute("url"),
        Some("https://river.example/ann.example/rss.xml")
    );
    assert!(!item.children().any(|node| node.has_tag_name("pubDate")));
}

#[test]
fn a_river_groups_consecutive_items_and_keeps_its_last_group() {
    let entries = ["ann.example", "ann.example", "bo.example", "ann.example"]
        .map(|site| entry(site, "Seeds"));
    let river: Value =
        serde_json::from_slice(&River::new("All", PUBLIC_URL, &entries).json().unwrap()).unwrap();
    let groups = river["updatedFeeds"]["updatedFeed"].as_array().unwrap();
    let sizes: Vec<_> =
        groups.iter().map(|group| group["item"].as_array().unwrap().len()).collect();
    assert_eq!(sizes, [2, 1, 1]);
    let date = "Tue, 14 Nov 2023 22:13:20 GMT";
    let expected = json!({
        "feedTitle": "bo.example", "feedUrl": "https://river.example/bo.example/rss.xml",
        "websiteUrl": "http://bo.example/", "feedDescription": "Updates from bo.example fedwiki",
        "whenLastUpdate": date,
        "item": [{
            "title": "Seeds", "link": entries[2].link, "body": "Seeds", "pubDate": date,
            "permaLink": "", "id": entries[2].guid,
        }],
    });
    assert_eq!(groups[1], expected);
    assert_eq!(river["metadata"]["whenGMT"], date);
}

#[test]
fn a_callback_is_a_functions_name_and_nothing_more() {
    assert!("app.on_River$2".parse::<Callback>().is_ok());
    for name in ["", "run()//", "a..b", "2go", "a b", "<b>", &"a".repeat(129)] {
        assert!(name.parse::<Callback>().is_err(), "{name}");
    }
}

#[test]
fn our_own_reading_list_imports_as_its_wikis() {
    let list = SiteList::parse(reading_list("All", "Peas & beans").as_bytes()).unwrap();
    assert_eq!(list.outline().markup(), "Peas & beans\nann.example:3000");
}

#[test]
fn a_hub_can_refuse_within_a_200_in_xml_or_json() {
    let xml = br#"<?xml version="1.0"?><result success="false" msg="Can&apos;t read it"/>"#;
    assert_eq!(hub::refusal(xml).unwrap(), "Can't read it");
    assert_eq!(hub::refusal(br#"{"success":false,"msg":"Too soon"}"#).unwrap(), "Too soon");
    for body in [r#"<result success="true"/>"#, r#"{"success":true}"#, "", "Thanks"] {
        assert_eq!(hub::refusal(body.as_bytes()), None);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_survives_rss(text in awkward_text()) {
        let entry = entry("ann.example", &text);
        let xml = site_feed(&entry);
        prop_assert_eq!(feed_rs::parser::parse(xml.as_bytes()).unwrap().entries.len(), 1);
        let document = Document::parse(&xml).unwrap();
        let field = |name| child(child(document.root(), "item"), name).text().unwrap_or_default();
        prop_assert_eq!(field("title"), printable(&text));
        prop_assert_eq!(field("description"), entry.body.as_str());
    }

    #[test]
    fn any_text_survives_opml(text in awkward_text()) {
        let xml = reading_list(&text, &text);
        let document = Document::parse(&xml).unwrap();
        prop_assert_eq!(child(document.root(), "title").text().unwrap_or_default(), printable(&text));
        prop_assert_eq!(child(document.root(), "outline").attribute("text").unwrap(), printable(&text));
    }

    #[test]
    fn any_text_survives_json_and_jsonp(text in awkward_text()) {
        let entries = [entry("ann.example", &text)];
        let river = River::new(&text, PUBLIC_URL, &entries);
        let json: Value = serde_json::from_slice(&river.json().unwrap()).unwrap();
        prop_assert_eq!(&json["updatedFeeds"]["updatedFeed"][0]["item"][0]["title"], &text);
        let script = String::from_utf8(river.jsonp(&Callback::default()).unwrap()).unwrap();
        prop_assert!(!script.contains(['\n', '\u{2028}', '\u{2029}']), "it has a line end");
        let wrapped = script.strip_prefix("onGetRiverStream(").unwrap().strip_suffix(");").unwrap();
        prop_assert_eq!(serde_json::from_str::<Value>(wrapped).unwrap(), json);
    }

    #[test]
    fn any_text_survives_csv_and_none_is_a_formula(text in awkward_text()) {
        let entries = [entry("ann.example", &text)];
        let bytes = River::new("All", PUBLIC_URL, &entries).csv().unwrap();
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(bytes.as_slice());
        let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
        prop_assert_eq!((rows.len(), rows[0].len()), (1, 11));
        let defused = format!("'{text}");
        prop_assert!(rows[0][5] == text || rows[0][5] == defused);
        prop_assert!(!rows[0].iter().any(|cell| cell.trim_start().starts_with(['=', '+', '-', '@'])));
    }
}
