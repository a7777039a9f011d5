//! Import files as people really save them.

use proptest::prelude::*;
use protocol::{SiteKind, Timestamp, import::SiteList};

use crate::strategies::*;

const BOTH: [&str; 2] = ["ann.example", "bo.example:3000"];

fn read(file: impl AsRef<[u8]>) -> SiteList {
    SiteList::parse(file.as_ref()).unwrap()
}

fn hosts(list: &SiteList) -> Vec<&str> {
    list.sites.iter().map(|site| site.host.as_str()).collect()
}

fn skipped_lines(list: &SiteList) -> Vec<usize> {
    list.skipped.iter().map(|skipped| skipped.line).collect()
}

/// The text in each encoding, with each kind of line end.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let mut files = Vec::new();
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let text = format!("{mark}{}", text.replace('\n', line_end));
        files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        files.push(text.into_bytes());
    }
    files
}

#[test]
fn every_layout_in_every_encoding_gives_the_same_sites() {
    for text in [
        "ann.example\nbo.example:3000",
        "# mine\n\n  HTTP://Ann.Example/view/seeds  # the first\n\nbo.example:3000\n\n",
        "Gardeners\nann.example\n\nBeekeepers\nbo.example:3000\n",
        "host,pages\nann.example,12\nbo.example:3000,7\n",
        "My wikis;;\n;;\nOwner;Host Name;Notes\nx;ANN.example;\"a;\nb\"\n;;\ny;bo.example:3000;see cy.example\n",
        "sep=;\nURL;Pages\nhttp://ann.example/;1,5\nhttp://bo.example:3000/;2\n",
        "Sites\n\nTitle\tDomain\nSeeds, mostly\tann.example\nBees\tbo.example:3000\n",
        "12\tann.example\n7\tbo.example:3000\n",
        "\"Seeds, mostly\",ann.example\nBees,bo.example:3000\n",
        "Host\nann.example\nbo.example:3000\n",
        "https://river.example/ann.example/rss.xml\nhttps://river.example/bo.example:3000/rss.xml\n",
        "[\"ann.example\",\n \"bo.example:3000\"]",
        r#"{"title":"Friends","story":[{"type":"roster","text":"ann.example\nbo.example:3000"}]}"#,
        "<?xml version='1.0' encoding='ISO-8859-1'?>\n<opml><body>\n<outline htmlUrl='http://ann.example/'/>\n\
         <outline xmlUrl='http://river.example/bo.example:3000/rss.xml'/></body></opml>",
    ] {
        for file in as_saved(text) {
            let list = read(file);
            assert_eq!((hosts(&list), skipped_lines(&list)), (BOTH.into(), vec![]), "{text}");
        }
    }
}

#[test]
fn a_windows_code_page_keeps_its_accents() {
    assert_eq!(read(b"Caf\xe9s\r\nann.example").markup(), "Cafés\nann.example");
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_rest_is_taken() {
    for (text, line) in [
        ("ann.example\n\nbad..example\nbo.example:3000", 3),
        ("Title\n\nhost,note\nann.example,\"two\nlines\"\n\n\nnot a host,é\nbo.example:3000,", 8),
        (
            "<opml>\n<!-- <outline url='old.example'/>\n-->\n<outline url='ann.example'/>\n<outline/>\n<outline text='bo.example:3000'/>",
            5,
        ),
    ] {
        for file in as_saved(text) {
            let list = read(file);
            assert_eq!((hosts(&list), skipped_lines(&list)), (BOTH.into(), vec![line]), "{text}");
        }
    }
}

#[test]
fn a_quote_that_never_closes_costs_no_later_row() {
    let list = read("host,note\nann.example,\"the best\nbo.example:3000,fine\n");
    assert_eq!(hosts(&list), BOTH);
}

#[test]
fn malformed_opml_imports_as_a_clean_one_would() {
    for outline in [
        r#"<outline text="Peas & beans" xmlUrl="http://ann.example/feed?a=1&b=2"/>"#,
        r#"<OUTLINE TEXT=Ann HTMLURL=http://ann.example />"#,
        r#"<outline text="The "best" wiki" htmlUrl="http://ann.example/"/>"#,
        r#"<outline description="<b>Seeds</b> > all" htmlUrl="http://ann.example/"/>"#,
        r#"<outline text="Ann" text="Twice" htmlUrl="" xmlUrl="http://ann.example/feed"></outline>"#,
        r#"<outline text="Ann"htmlUrl = "http://ann.example/">"#,
        r#"<outline text="Unclosed htmlUrl="http://ann.example/"/>"#,
        r#"<outline text="ann.example"></outline>"#,
    ] {
        let list = read(format!("<opml><body>{outline}\n<outline url='bo.example:3000'/></body>"));
        assert_eq!((hosts(&list), skipped_lines(&list)), (BOTH.into(), vec![]), "{outline}");
    }
}

#[test]
fn opml_folders_become_categories() {
    let list = read(
        r#"<opml><body><outline text="Outdoors">
             <outline title="Bees"><outline url="bo.example"></outline></outline>
             <outline text="Empty"></outline><outline url="ann.example"/>
           </outline><outline url="cy.example"/></body></opml>"#,
    );
    assert_eq!(list.markup(), "cy.example\n\nBees\nbo.example\n\nOutdoors\nann.example");
    assert_eq!(list.skipped, []);
}

#[test]
fn opml_comments_and_includes_are_named_and_not_taken_for_wikis() {
    let list = read(
        r#"<opml><body><outline text="Old" isComment="true">
             <outline text="Older"><outline url="cy.example"/></outline>
             <outline url="di.example"/>
           </outline><outline type="link" isComment="false" url="http://ann.example/"/>
           <outline isComment="true" url="ed.example"/>
           <outline type="INCLUDE" url="http://lists.example/wikis"/>
           <outline type="link" url="http://lists.example/wikis.opml"/>
           <outline url="bo.example:3000"/></body></opml>"#,
    );
    assert_eq!((hosts(&list), skipped_lines(&list)), (BOTH.into(), vec![2, 3, 5, 6, 7]));
    assert_eq!(list.skipped[0].why, "cy.example is commented out");
}

#[test]
fn a_table_of_instances_keeps_first_seen_dates_and_doubts_unclear_ones() {
    let list = read(
        "Hostname,Software,First seen\nann.example,mastodon,2023-11-14\nbo.example:3000,lemmy,01/02/24",
    );
    assert_eq!(list.sites[0].kind, Some(SiteKind::Instance));
    assert_eq!(list.sites[0].first_seen, Some(Timestamp(1_699_920_000_000)));
    assert_eq!((list.sites[1].first_seen, skipped_lines(&list)), (None, vec![3]));
}

#[test]
fn a_roster_keeps_its_includes() {
    let text = "ann.example\nROSTER bo.example/friends\n\nBees\ncy.example";
    assert_eq!(read(text).markup(), text);
}

#[test]
fn a_workbook_or_a_web_page_is_refused_with_advice() {
    assert!(SiteList::parse(b"PK\x03\x04").unwrap_err().contains("CSV"));
    assert!(SiteList::parse(b"<html><body>").unwrap_err().contains("not OPML"));
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "<outline", " text=", " xmlUrl=", " isComment=true", "/>", ">", "</outline>", "<!--", "-->", "\"", "'", "ann.example",
    "/rss.xml", "host", "added", ",", ";", "\t", "\n", "\n", "\r\n", "#", " ", "é", "İ",
];

#[test]
fn a_binary_file_is_refused_though_some_of_its_bytes_spell_a_name() {
    let noise: Vec<u8> = (1..=255).cycle().take(2000).collect();
    for (start, why) in [(&b"SQLite format 3\0"[..], "restore"), (b"\x89PNG", "not text")] {
        let file = [start, &noise, b"\nann.example\n"].concat();
        assert!(SiteList::parse(&file).unwrap_err().contains(why));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn whatever_a_file_holds_reports_name_real_lines(
        start in prop::sample::select(&["<opml>", "host,added\n", "Title\n"][..]),
        text in text_of(PIECES),
    ) {
        let file = format!("{start}{text}");
        let lines = 1..=file.split(['\n', '\r']).count();
        prop_assert!(skipped_lines(&read(file)).iter().all(|line| lines.contains(line)));
    }
}
