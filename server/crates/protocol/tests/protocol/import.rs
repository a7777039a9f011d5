//! Import files as people really save them.

use proptest::prelude::*;
use protocol::{
    ColumnRole, SiteKind, Timestamp,
    import::{Choice, SiteList},
};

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
        if !mark.is_empty() {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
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
    assert_eq!(read(b"Caf\xe9s\r\nann.example").outline().markup(), "Cafés\nann.example");
}

#[test]
fn a_list_that_is_not_unicode_says_what_it_was_read_as() {
    let stray = read(["Rivière\nann.example\n".as_bytes(), b"caf\xe9"].concat());
    assert!(stray.encoding_note().unwrap().contains("was read as windows-125"));
    assert_eq!(read("Rivière\nann.example").encoding_note(), None);
    let opml = b"<?xml version='1.0' encoding='KOI8-R'?><opml><outline text='\xf3\xc1\xc4'><outline url='ann.example'/></outline></opml>";
    let declared = read(opml);
    assert_eq!(
        (declared.outline().markup().as_str(), declared.encoding),
        ("Сад\nann.example", Some("KOI8-R"))
    );
}

#[test]
fn json_with_a_stray_byte_or_a_trailing_comma_is_refused_with_its_line() {
    let refusal = |file: &[u8]| SiteList::parse(file).unwrap_err();
    assert!(
        refusal(b"[\n{\"host\": \"caf\xe9.example\"}]").starts_with("line 2 is not valid UTF-8")
    );
    assert_eq!(
        refusal(b"[\n{\"host\": \"ann.example\",}]"),
        "the JSON is malformed: key must be a string at line 2 column 24"
    );
    let list = read(r#"[{"host": "ann.example"}, {"host": "not a host"}]"#);
    assert!(list.skipped[0].to_string().starts_with("record 2: "));
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_rest_is_taken() {
    for (text, line) in [
        ("ann.example\n\nbad..example\nbo.example:3000", 3),
        ("Title\n\nhost,note\nann.example,\"two\nlines\"\n\n\nnot a host,é\nbo.example:3000,", 8),
        (
            "<opml>\n<!-- <outline url='old.example'/>\n-->\n<outline url='ann.example'/>\n<outline/>\n<outline text='bo.example:3000'/></opml>",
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
fn a_broken_outline_keeps_its_own_address_and_the_folders_around_it() {
    let list = read(
        r#"<opml><body><outline text="Bees">
             <outline description="http://other.example" text="Ann htmlUrl="http://ann.example/"/>
           </outline><outline url="bo.example:3000"
           <outline isComment="true" text="Cy url="cy.example"/></body></opml>"#,
    );
    let filed = Vec::from_iter(list.sites.iter().map(|site| site.category.as_deref()));
    assert_eq!((hosts(&list), filed), (BOTH.into(), vec![Some("Bees"), None]));
    assert_eq!(skipped_lines(&list), [4]);
}

#[test]
fn opml_with_hundreds_of_broken_outlines_gives_the_first_and_says_where_it_stopped() {
    let outlines = (0..300).map(|n| format!("<outline text=\"A url=\"w{n}.example\"/>\n"));
    let list = read(format!("<opml><body>{}</body></opml>", String::from_iter(outlines)));
    assert_eq!((list.sites.len(), skipped_lines(&list)), (200, vec![200]));
}

#[test]
fn opml_folders_become_categories() {
    let list = read(
        r#"<opml><body><outline text="Outdoors">
             <outline title="Bees"><outline url="bo.example"></outline></outline>
             <outline text="Empty"></outline><outline url="ann.example"/>
           </outline><outline url="cy.example"/></body></opml>"#,
    );
    assert_eq!(
        list.outline().markup(),
        "cy.example\n\nOutdoors / Bees\nbo.example\n\nOutdoors\nann.example"
    );
    assert_eq!(list.skipped, []);
}

#[test]
fn each_way_that_opml_files_an_outline_is_kept_and_a_name_stays_a_name() {
    let list = read(
        r#"<opml><body><outline xmlUrl="http://ann.example/feed"/>
             <outline text="Node.js"><outline xmlUrl="http://ann.example/feed"/></outline>
             <outline text="REFERENCES"><outline xmlUrl="http://bo.example/feed" category="/Other"/></outline>
             <outline text="Vue.js"/><outline text="Empty"/>
             <outline xmlUrl="http://cy.example/feed" category="/Outdoors/Bees,/Honey"/>
             <outline xmlUrl="http://di.example/feed"/></body></opml>"#,
    );
    let expected =
        "di.example\n\n[Node.js]\nann.example\n\n[REFERENCES]\nbo.example\n\nBees\ncy.example";
    assert_eq!((list.outline().markup().as_str(), skipped_lines(&list)), (expected, vec![4]));
}

#[test]
fn a_table_is_read_by_what_its_columns_hold() {
    for header in ["Site,URL", "Name,Link", "Pupil,Their page", "Wiki,Where"] {
        let list =
            read(format!("{header}\nAnn’s garden,http://ann.example/\nBees,bo.example:3000\n"));
        assert_eq!((list.outline().markup(), list.skipped), (BOTH.join("\n"), vec![]), "{header}");
    }
    let roster = "Friends, family\nann.example\nbo.example:3000";
    assert_eq!(read(roster.replace(".example\n", ".example, ")).outline().markup(), roster);
}

#[test]
fn a_category_column_files_its_sites() {
    for file in as_saved("Category;Site\n;cy.example\n#1 fans;ann.example\nNode.js;bo.example\n") {
        let expected = "cy.example\n\n#1 fans\nann.example\n\n[Node.js]\nbo.example";
        assert_eq!(read(file).outline().markup(), expected);
    }
}

/// Each site with its category and name, and then what was skipped.
fn class_in(list: &SiteList) -> Vec<String> {
    let sites = list.sites.iter().map(|site| {
        let [category, name] = [&site.category, &site.name].map(|it| it.as_deref().unwrap_or("-"));
        format!("{} {category} {name}", site.host)
    });
    sites.chain(list.skipped.iter().map(|skipped| skipped.why.clone())).collect()
}

#[test]
fn a_class_list_gives_wikis_groups_and_names_and_names_who_has_no_wiki() {
    let expected =
        ["ann.farm.example Red Ann Smith", "cy.farm.example Blue Cy Page", "Bo Lee has no wiki"];
    for text in [
        "Name,Username,Wiki URL,Group\nAnn Smith,ann.smith,ann.farm.example,Red\nBo Lee,bo.lee,,Red\nCy Page,cy.page,cy.farm.example,Blue",
        "Login;E-mail;Team;Their page;Who\nann.smith;ann@x.example;Red;http://ann.farm.example/;Ann Smith\nbo.lee;bo@x.example;Red;;Bo Lee\ncy.page;cy@x.example;Blue;cy.farm.example;Cy Page",
        "Autumn term\t\t\t\nClass\tFirst name\tLast name\tWiki\nRed\tAnn\tSmith\tann.farm.example\n\tBo\tLee\t\nBlue\tCy\tPage\tcy.farm.example",
    ] {
        for file in as_saved(text) {
            assert_eq!(class_in(&read(file)), expected, "{text}");
        }
    }
    for text in [
        "Bo Lee\t\nAnn Smith\tann.example\nCy Page\tcy.example",
        "Ann Smith,ann.smith,ann.example\nBo Lee,bo.lee,\nCy Page,cy.page,cy.example",
    ] {
        let expected = ["ann.example - Ann Smith", "cy.example - Cy Page", "Bo Lee has no wiki"];
        assert_eq!(class_in(&read(text)), expected, "{text}");
    }
}

#[test]
fn groups_in_merged_cells_or_in_columns_are_filed_and_an_unclear_column_is_asked_about() {
    let merged = read("Group,Wiki\nRed,ann.example\n,bo.example\nBlue,cy.example");
    assert_eq!(merged.outline().markup(), "Red\nann.example\nbo.example\n\nBlue\ncy.example");
    assert!(merged.table.unwrap().doubts_groups);
    let columns = read("Red,Blue\nann.example,cy.example\nbo.example,");
    assert_eq!(
        (columns.outline().markup().as_str(), columns.skipped),
        ("Red\nann.example\nbo.example\n\nBlue\ncy.example", vec![])
    );

    let grades = b"Wiki,Mark\na.example,A\nb.example,B\nc.example,A\nd.example,B";
    assert!(
        read(grades).outline().categories().is_empty() && read(grades).table.unwrap().doubts_groups
    );
    let chosen =
        SiteList::read(grades, Choice::Roles(&[ColumnRole::Wiki, ColumnRole::Group])).unwrap();
    assert_eq!(chosen.outline().categories(), ["A", "B"]);
}

#[test]
fn a_category_that_speaks_of_wikis_is_no_header() {
    for first in ["Wikis", "Sites", "Ghosts", "Wiki people, old and new"] {
        let roster = format!("{first}\nann.example\n\nFriends\nbo.example");
        assert_eq!(read(&roster).outline().markup(), roster);
    }
}

#[test]
fn a_member_with_no_wiki_is_no_header_and_a_name_may_have_a_comma() {
    for text in [
        "Ann\tann.example\nBo\twiki to come\nCy\tcy.example",
        "Bo\tn/a\nAnn\tann.example\nCy\tcy.example",
        "Smith, Ann\tann.example\nLee, Bo\t\nPage, Cy\tcy.example",
    ] {
        let list = read(text);
        assert_eq!(
            (hosts(&list), list.skipped.len()),
            (vec!["ann.example", "cy.example"], 1),
            "{text}"
        );
    }
}

#[test]
fn neither_pictures_nor_logins_are_taken_for_the_wikis() {
    let photos = "Name,Their page,Photo URL\nAnn,ann.example,https://photos.example/ann.png";
    assert_eq!(hosts(&read(photos)), ["ann.example"]);
    let blank = b"Name,Username,Wiki URL,Group\nAnn,ann.smith,,Red\nBo,bo.lee,,Red";
    assert_eq!(SiteList::parse(blank).map_or(0, |list| list.sites.len()), 0);
}

#[test]
fn two_columns_of_wikis_are_asked_about() {
    for file in [
        "Wiki name,URL\nann.org,a.example\nBees,b.example\nKelp,c.example",
        "On-site,Remote\nann.example,bo.example",
    ] {
        assert!(SiteList::parse(file.as_bytes()).unwrap_err().starts_with("both"), "{file}");
    }
    let file = b"Name,Old wiki,New wiki\nAnn,old.example,new.example";
    assert!(SiteList::parse(file).unwrap_err().starts_with("both “Old wiki” and “New wiki”"));
    for column in ["new wiki", "3"] {
        assert_eq!(
            hosts(&SiteList::read(file, Choice::WikiColumn(column)).unwrap()),
            ["new.example"]
        );
    }
    assert!(
        SiteList::read(file, Choice::WikiColumn("Blog"))
            .unwrap_err()
            .contains("only Name, Old wiki")
    );
}

#[test]
fn opml_keeps_outer_folders_and_tells_two_of_one_name_apart() {
    let list = read(
        r#"<opml><body><outline text="Year 9"><outline text="Red">
             <outline text="Ann"><outline text="Ann" url="ann.example"/></outline></outline></outline>
           <outline text="Year 10"><outline text="Red"><outline url="bo.example"/><outline url="ann.example"/></outline></outline></body></opml>"#,
    );
    assert_eq!(list.outline().markup(), "Year 9 / Red\nann.example\n\nYear 10 / Red\nbo.example");
    assert_eq!(list.filed_again(), [(&list.sites[0].host, &"Year 10 / Red".to_owned())]);
}

#[test]
fn an_accent_files_alike_however_it_is_composed() {
    let file = "Site,Category\nann.example,Caf\u{e9}\nbo.example,Cafe\u{301}\n";
    assert_eq!(read(file).outline().markup(), "Café\nann.example\nbo.example");
}

#[test]
fn each_roster_on_a_page_starts_with_no_category() {
    let page = r#"{"title":"Two","story":[{"type":"roster","text":"Meeting #2\nann.example"},{"type":"roster","text":"bo.example"}]}"#;
    assert_eq!(read(page).outline().markup(), "bo.example\n\nMeeting #2\nann.example");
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
    let text =
        "ann.example\nROSTER bo.example/friends\n\nBees\nREFERENCES di.example/hives\ncy.example";
    assert_eq!(read(text).outline().markup(), text);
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
        match SiteList::parse(file.as_bytes()) {
            Ok(list) => prop_assert!(skipped_lines(&list).iter().all(|line| lines.contains(line))),
            Err(why) => prop_assert!(start == "<opml>" && why.contains("cut short"), "{why}"),
        }
    }
}

#[test]
fn lists_of_instances_are_read_as_directories_publish_them() {
    for text in [
        "name,users\nann.example,12\nbo.example:3000,7\n",
        "Server,Software\n[Ann's place](https://ann.example),mastodon\n[Bo](https://bo.example:3000/about),pleroma\n",
        r#"[{"name": "ann.example", "users": 12}, {"name": "bo.example:3000", "users": null}]"#,
        r#"{"data": {"nodes": [{"id": 1, "domain": "ann.example", "software": {"name": "mastodon"}}, {"domain": "bo.example:3000"}]}}"#,
    ] {
        let list = read(text);
        assert_eq!((hosts(&list), skipped_lines(&list)), (BOTH.into(), vec![]), "{text}");
        assert!(list.sites.iter().all(|site| site.kind == Some(SiteKind::Instance)), "{text}");
    }
}

#[test]
fn a_date_is_read_with_the_day_or_the_month_first_when_another_row_settles_which() {
    let first_date = |other: &str| {
        read(format!("host,first seen\nann.example,3/4/2024\nbo.example,{other}\n")).sites[0]
            .first_seen
    };
    assert_eq!(first_date("31/3/2024"), Timestamp::parse("2024-04-03"));
    assert_eq!(first_date("3/31/24 10:00"), Timestamp::parse("2024-03-04"));
    assert_eq!(first_date("5/6/2024"), None);
}

#[test]
fn an_opml_file_that_was_cut_short_says_so_and_gives_what_it_has() {
    let whole = "<opml><head/><body>\n<outline htmlUrl='http://ann.example/'/>\n<outline htmlUrl='http://bo.example/'/>\n</body></opml>";
    assert!(SiteList::parse(&whole.as_bytes()[..30]).unwrap_err().contains("cut short"));
    let list = read(&whole[..80]);
    assert_eq!(hosts(&list), ["ann.example"]);
    assert!(format!("{:?}", list.skipped).contains("cut short"));
}

#[test]
fn records_that_share_no_field_or_have_endless_names_stand_for_no_vast_table() {
    let odd = String::from_iter((0..20_000).map(|number| format!(r#",{{"k{number}": 1}}"#)));
    let (name, fields) = ("n".repeat(200_000), odd.replace(['{', '}'], ""));
    let list = read(format!(r#"[{{"domain": "ann.example", "{name}": {{"a": 1{fields}}}}}{odd}]"#));
    assert_eq!(hosts(&list), ["ann.example"]);
}
