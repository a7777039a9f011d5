//! Getting a class in, its names, and edits that lose nothing.

use sandbox::{Answer, Behaviour};
use serde_json::json;

use super::{create, write_roster};
use crate::{
    binary::Install,
    browser::{Browser, saved_at},
    service::{MINUTE, Service, assert_in_order, words},
};

#[tokio::test]
async fn names_are_for_editors_until_one_publishes_them() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Wax"]).await;
    service.crawl().await;
    let mut teacher = Browser::new(&service);
    let list = format!("Name,Username,Wiki URL\n=Ann <b>,ann.smith,{ann}\nBo Lee,bo.lee,");
    let path =
        saved_at(teacher.submit("/rosters/new", &[("title", "Class"), ("file", &list)]).await)
            .await;
    let slug = &path["/rosters/".len()..];
    assert!(teacher.text(&format!("{path}/members")).await.contains("line 3: Bo Lee has no wiki"));
    let named = [
        format!("{path}/members"),
        format!("/report?roster={slug}"),
        format!("/report.csv?roster={slug}"),
        format!("/pages/{ann}/wax/conversation?roster={slug}"),
    ];
    let never = [
        path.clone(),
        format!("{path}/members.csv"),
        format!("{path}/roster.opml"),
        format!("/api/v1{path}"),
        format!("/{slug}.json"),
        format!("/{slug}-2027-01-11-to-2027-01-17.json"),
        format!("/rosters/new?roster={slug}"),
    ];
    for page in &named {
        assert!(
            teacher.text(page).await.contains("=Ann") && !service.text(page).await.contains("=Ann"),
            "{page}"
        );
    }
    assert!(teacher.text(&named[1]).await.contains("=Ann &lt;b&gt;"));
    assert!(teacher.text(&named[2]).await.contains(&format!("{ann},'=Ann <b>,")));

    let form = [("site", ann.as_str()), ("was", "x"), ("name", "Annie"), ("public", "true")];
    assert_eq!(Browser::new(&service).post(&format!("{path}/names"), &form).await.status(), 401);
    teacher.post(&format!("{path}/names"), &form).await;
    for page in named.iter().chain(&never) {
        assert_eq!(service.text(page).await.contains("Annie"), named.contains(page), "{page}");
    }
}

#[tokio::test]
async fn the_plain_form_and_the_command_line_ask_about_an_unclear_table() {
    let service = Service::start().await;
    let mut operator = Browser::of_operator(&service);
    let list = "Name,Old wiki,New wiki\nAnn,old.localhost,new.localhost";
    let asked = operator.submit("/rosters/new", &[("title", "Class"), ("file", list)]).await;
    assert_in_order(
        &words(&asked.text().await.unwrap()),
        &[
            "Not saved",
            "What does each column hold?",
            "Both “Old wiki” and “New wiki”",
            "old.localhost",
        ],
    );
    let answer = [
        ("title", "Class"),
        ("table", list),
        ("column", "name"),
        ("column", "unused"),
        ("column", "wiki"),
    ];
    saved_at(operator.submit("/rosters/new", &answer).await).await;
    assert_eq!(service.json("/api/v1/rosters/class").await["text"], "new.localhost");

    let install = Install::new().await;
    install.write("class.csv", list);
    install.run("import class.csv").await.fails_in_one_line("--wiki-column");
    install.run("import class.csv --wiki-column 3").await.succeeds();
    assert_eq!(
        install.number("SELECT count(*) FROM sites WHERE host = 'new.localhost'").await,
        Some(1)
    );
}

#[tokio::test]
async fn a_second_tab_with_the_same_title_makes_a_second_roster() {
    let service = Service::start().await;
    let (mut teacher, token) = (Browser::new(&service), "0f".repeat(24));
    let mut paths = Vec::new();
    for text in ["ann.localhost", "bo.localhost"] {
        paths.push(
            saved_at(
                teacher
                    .submit("/rosters/new", &[("title", "Class"), ("text", text), ("form", &token)])
                    .await,
            )
            .await,
        );
    }
    assert_eq!(
        service.json(&format!("/api/v1{}", paths[0])).await["sites"],
        json!(["ann.localhost"])
    );
    assert_ne!(paths[0], paths[1]);
}

#[tokio::test]
async fn a_renamed_category_keeps_its_addresses_and_a_lost_change_is_named() {
    let service = Service::start().await;
    let (ann, bo) = (service.wiki("ann", &["Wax"]).await, service.wiki("bo", &["Clay"]).await);
    service.crawl().await;
    let mut operator = Browser::of_operator(&service);
    let text = |name| format!("{name}\n{ann}\n\nBlue\n{bo}");
    create(&service, "Class", &text("Red")).await;
    create(&service, "School", "ROSTER class").await;
    let mut said = String::new();
    for name in ["Pink", "Rose"] {
        let saved = operator
            .submit(
                "/rosters/class/edit",
                &[("title", "Class"), ("text", &text(name)), ("revision", "1")],
            )
            .await;
        said = operator.follow(saved).await;
    }
    assert!(said.contains("could not be kept: their renaming of “Red” to “Pink”"), "{said}");
    for (roster, name) in
        [("class", "Red"), ("class", "pink"), ("class", "Rose"), ("school", "Red")]
    {
        assert_eq!(
            service.feed_titles(&format!("/rosters/{roster}/roster.xml?category={name}")).await,
            ["Wax"]
        );
        assert!(service.text(&format!("/rosters/{roster}?category={name}")).await.contains("Wax"));
    }
}

#[tokio::test]
async fn a_wikis_roster_shows_a_second_category_and_its_copy_says_what_it_lacks() {
    let service = Service::start().await;
    let [ann, slow] = service.wikis(["ann", "slow"]).await;
    write_roster(
        &service,
        &ann,
        "Friends",
        format!("Red\n{ann}\n\nBlue\n{ann}\nROSTER {slow}/more"),
    );
    service.sandbox.set_path(&slow, "/more.json", Answer::status(504));
    assert_in_order(
        &service.text(&format!("/{ann}/friends/members")).await,
        &[&format!("{slow}/more"), "also in Blue"],
    );
    assert_eq!(
        service.text(&format!("/{ann}/friends/members.csv")).await,
        format!("Site,Category\n{ann},Red\n{ann},Blue\n")
    );
    let copy = words(&service.text(&format!("/rosters/new?roster={ann}/friends")).await);
    assert_in_order(
        &copy,
        &["Not everything could be used", &format!("{slow}/more"), "not also in Blue"],
    );
}

#[tokio::test]
async fn an_empty_wiki_has_no_pages_yet_and_a_visitor_is_asked_for_the_edit_link() {
    let service = Service::start().await;
    let [empty, dead] = ["empty", "dead"].map(|name| service.sandbox.add_wiki(name));
    service.sandbox.set_site(&dead, Behaviour::HangUp);
    let path = Browser::new(&service).create("Class", &format!("{empty}\n{dead}")).await;
    service.after(MINUTE).await;
    let members = words(&service.text(&format!("{path}/members")).await);
    assert_in_order(
        &members,
        &[&format!("{empty} no pages yet"), &format!("{dead} no wiki answers")],
    );

    let mut visitor = Browser::new(&service);
    let versions = visitor.text(&format!("{path}/versions")).await;
    for page in [versions, visitor.press(&format!("{path}/delete"), &[]).await] {
        assert!(page.contains("This roster has an edit link"));
    }
}
