//! Categories, on their way in and out.

use proptest::{
    collection::vec, prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner,
};
use protocol::roster::category_name;
use sandbox::Behaviour;
use serde_json::{Value, json};

use super::{create, write_roster};
use crate::browser::{Browser, saved_at};
use crate::{
    released::{as_released, serve},
    service::{HOUR, Service, assert_refused, words},
};

type Filed = Vec<(String, String)>;

/// Each member with its category.
async fn filed(service: &Service, path: &str) -> Filed {
    let table = service.text(&format!("{path}/members.csv")).await;
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn by_name(members: &[(&str, &str)]) -> Filed {
    members
        .iter()
        .map(|(name, category)| (format!("{name}.localhost"), (*category).into()))
        .collect()
}

/// The same, of the editor's rows.
fn filed_in(reading: &Value) -> Filed {
    let (mut filed, mut category) = (Vec::new(), "");
    for row in reading["rows"].as_array().unwrap() {
        let label = row["label"].as_str().unwrap();
        match row["kind"].as_str().unwrap() {
            "Category" => category = label,
            _ => filed.push((label.to_owned(), category.to_owned())),
        }
    }
    filed
}

#[tokio::test]
async fn a_wikis_roster_is_filed_as_the_wiki_files_it_and_its_copy_keeps_that() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    let inner =
        format!("a.localhost\nb.localhost\nNear\n\nROSTER {hive}/more\n\nAgain\na.localhost");
    write_roster(&service, &hive, "Friends", inner);
    write_roster(&service, &hive, "Friends", "z.localhost".into());
    write_roster(&service, &hive, "More", "c.localhost\n\nd.localhost\nFar\ne.localhost".into());
    let path = format!("/{hive}/friends");
    let named = [("a", "Near"), ("b", "Near"), ("c", "Near"), ("d", "Far"), ("e", "Far")];
    assert_eq!(
        filed(&service, &path).await,
        by_name(&[&named[..1], &[("a", "Again")], &named[1..], &[("z", "")]].concat())
    );
    assert_eq!(
        service.listed(&format!("{path}/roster.opml?category=Again")).await,
        ["a.localhost"]
    );

    let (mut visitor, copy) =
        (Browser::new(&service), by_name(&[&[("z", "")], &named[..]].concat()));
    let page = visitor.text(&format!("/rosters/new?roster={hive}/friends")).await;
    let markup = page.split_once("<textarea").unwrap().1.split(['>', '<']).nth(1).unwrap();
    assert_eq!(filed_in(&visitor.reading(&[("text", markup)]).await), copy);
    for export in ["roster.opml", "members.opml", "members.csv"] {
        let file = service.text(&format!("{path}/{export}")).await;
        assert_eq!(file.contains("</outline>"), export == "members.opml");
        assert_eq!(filed_in(&visitor.reading(&[("file", &file)]).await), copy, "{export}");
    }
}

#[tokio::test]
async fn a_local_roster_keeps_its_meaning_and_is_written_out_so_that_a_wiki_files_it_the_same() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    write_roster(&service, &hive, "Named", "Theirs\nc.localhost".into());
    write_roster(&service, &hive, "Plain", "e.localhost".into());
    create(&service, "Inner", "f.localhost\nDeep\ng.localhost").await;
    let text = format!(
        "a.localhost\nOurs\nb.localhost\nROSTER {hive}/named\nd.localhost\nLater\nROSTER {hive}/plain\nROSTER inner\nh.localhost\na.localhost"
    );
    assert_eq!(create(&service, "Outer", &text).await["text"], text);
    let meant = [
        ("a", ""),
        ("b", "Ours"),
        ("c", "Ours"),
        ("d", "Ours"),
        ("e", "Later"),
        ("f", "Later"),
        ("g", "Deep"),
        ("h", "Later"),
    ];
    assert_eq!(filed(&service, "/rosters/outer").await, by_name(&meant));

    let written =
        service.json("/outer.json").await["story"][1]["text"].as_str().unwrap().to_owned();
    assert!(written.contains(&format!("ROSTER {hive}/plain")), "{written}");
    write_roster(&service, &hive, "Copy", written);
    assert_eq!(filed(&service, &format!("/{hive}/copy")).await, by_name(&meant));
}

#[tokio::test]
async fn an_upload_is_filed_as_the_file_says() {
    let service = Service::start().await;
    let file = "Name,Link,Category\nBo,http://b.localhost/,\nCy,c.localhost,Bees\nDi,d.localhost,Node.js\nAnn,a.localhost,Other";
    let fields =
        [("title", "Garden"), ("text", "Bees\na.localhost\nLast\nz.localhost"), ("file", file)];
    let path = saved_at(Browser::new(&service).submit("/rosters/new", &fields).await).await;
    assert_eq!(
        filed(&service, &path).await,
        by_name(&[("b", ""), ("a", "Bees"), ("c", "Bees"), ("z", "Last"), ("d", "Node.js")])
    );
}

#[tokio::test]
async fn a_rosters_river_and_feeds_can_be_narrowed_to_a_category() {
    let service = Service::start().await;
    let (hive, pond) =
        (service.wiki("hive", &["Wax"]).await, service.wiki("pond", &["Newts"]).await);
    create(&service, "Outdoors", &format!("Bees & honey\n{hive}\nWater\n{pond}")).await;
    service.crawl().await;
    let page = service.text("/rosters/outdoors?category=bees+%26+honey").await;
    assert!(words(&page).contains("Wax") && !page.contains("Newts"));
    assert!(
        page.contains("/rosters/outdoors?category=Water")
            && page.contains("/rosters/outdoors/roster.xml?category=Bees+%26+honey")
    );
    assert_eq!(service.feed_titles("/rosters/outdoors/roster.xml?category=Water").await, ["Newts"]);
    assert_eq!(service.titles("roster=outdoors&category=Water").await, ["Newts"]);
    assert_eq!(
        service.json("/api/v1/search?q=notes&roster=outdoors&category=Water").await["total"],
        1
    );
    assert_refused(
        service.get("/api/v1/river?roster=outdoors&category=Air").await,
        404,
        "no category “Air”",
    )
    .await;
}

#[tokio::test]
async fn an_export_that_leaves_a_private_member_out_says_so() {
    let service = Service::start().await;
    let (hive, shy) = (service.wiki("hive", &["Wax"]).await, service.wiki("shy", &["Diary"]).await);
    create(&service, "Both", &format!("{hive}\n{shy}")).await;
    service.crawl().await;
    assert!(!service.text("/rosters/both/roster.opml").await.contains("private"));
    service.sandbox.set_site(&shy, Behaviour::LoginOnly);
    service.after(HOUR).await;
    assert_eq!(service.listed("/rosters/both/roster.opml").await, [hive.as_str()]);
    for page in ["/rosters/both/roster.opml", "/rosters/both/members"] {
        assert!(
            service
                .text(page)
                .await
                .contains("lists 1 of the 2 members. It leaves out a site that is private"),
            "{page}"
        );
    }
}

#[tokio::test]
async fn a_released_roster_keeps_its_categories_and_its_text_is_its_first_version() {
    let service = serve(as_released("8b9c339").await.0).await;
    let (before, mut operator) =
        (filed(&service, "/rosters/friends").await, Browser::of_operator(&service));
    assert!(before.iter().any(|(_, category)| category == "Growers"));
    let revision = service.json("/api/v1/rosters/friends").await["revision"].to_string();
    saved_at(operator.submit("/rosters/friends/edit", &[("title", "Friends"), ("text", "")]).await)
        .await;
    operator.post("/rosters/friends/versions", &[("revision", &revision)]).await;
    assert_eq!(filed(&service, "/rosters/friends").await, before);
}

/// Members in their order, the loose ones first.
fn any_roster() -> impl Strategy<Value = Filed> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "Bees", " ", "Node.js", "REFERENCES", "ROSTER x", "a.example", "[", "]", ",", ";", "|", "\"", "'", "=", "-", "- ", "#", "/", "%2C",
        "<b>", "&amp;", "<!--", "é", "海", "🌱", "Site", "localhost", "http://", "\t", "sep=",
    ];
    let name = vec(select(PIECES), 1..4)
        .prop_filter_map("blank", |pieces| category_name(&pieces.concat()));
    let host =
        select(&["w#.localhost", "w#.localhost:3000", "w#.xn--caf-dma.localhost", "127.0.0.#"][..]);
    (
        vec(host.clone(), 0..3),
        vec((prop_oneof![3 => name, 1 => Just("Again".to_owned())], vec(host, 1..4)), 1..5),
    )
        .prop_map(|(loose, named)| {
            let members = [(String::new(), loose)]
                .into_iter()
                .chain(named)
                .flat_map(|(name, hosts)| hosts.into_iter().map(move |host| (host, name.clone())));
            let numbered = members
                .zip(1..)
                .map(|((host, name), number)| (host.replace('#', &format!("{number}")), name));
            numbered.collect()
        })
}

#[tokio::test]
async fn editor_markup_opml_and_csv_round_trip_any_rosters_members_order_and_categories() {
    let service = Service::start().await;
    let (mut runner, mut operator) = (TestRunner::deterministic(), Browser::of_operator(&service));
    create(&service, "Any", "").await;
    for _ in 0..150 {
        let (roster, mut rows) =
            (any_roster().new_tree(&mut runner).unwrap().current(), Vec::new());
        for run in roster.chunk_by(|one, next| one.1 == next.1) {
            let row = |kind, label: &str| json!({ "kind": kind, "label": label, "line": 0, "note": "", "is_dead": false });
            rows.extend((!run[0].1.is_empty()).then(|| row("Category", &run[0].1)));
            rows.extend(run.iter().map(|(host, _)| row("Sites", host)));
        }
        saved_at(
            operator
                .submit(
                    "/rosters/any/edit",
                    &[("title", "Any"), ("rows", &json!(rows).to_string())],
                )
                .await,
        )
        .await;
        let markup = service.json("/api/v1/rosters/any").await["text"].as_str().unwrap().to_owned();
        assert_eq!(filed_in(&operator.reading(&[("text", &markup)]).await), roster, "{markup}");
        for export in ["roster.opml", "members.csv"] {
            let file = operator.text(&format!("/rosters/any/{export}")).await;
            assert_eq!(filed_in(&operator.reading(&[("file", &file)]).await), roster, "{file}");
        }
    }
}
