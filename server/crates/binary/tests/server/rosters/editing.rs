//! What the editor is told, and that no edit is lost.

use reqwest::Method;
use sandbox::Behaviour;
use serde_json::{Value, json};

use super::{create, write_roster};
use crate::browser::{Browser, saved_at};
use crate::service::{HOUR, MINUTE, PUBLIC_URL, Service, assert_in_order, column, words};

async fn suggested(service: &Service, field: &str, text: &str) -> Value {
    let request = service.request(Method::POST, "/fn/roster-suggestions").form(&[(field, text)]);
    request.send().await.unwrap().json().await.unwrap()
}

#[tokio::test]
async fn a_form_that_is_sent_twice_saves_once() {
    let service = Service::start().await;
    let token = "0f".repeat(24);
    for mut browser in [Browser::new(&service), Browser::of_operator(&service)] {
        let fields = [("title", "Class"), ("text", "ann.localhost"), ("form", &token)];
        // The browser drops the first answer, and its cookie with it.
        let (first, second) = (
            browser.multipart("/rosters/new", &fields).send(),
            browser.submit("/rosters/new", &fields),
        );
        let (first, second) = tokio::join!(first, second);
        let path = saved_at(second).await;
        assert_eq!(saved_at(first.unwrap()).await, path);
        for _ in 0..2 {
            saved_at(
                browser
                    .submit(
                        &format!("{path}/edit"),
                        &[("title", "Class"), ("text", "bo.localhost"), ("revision", "1")],
                    )
                    .await,
            )
            .await;
        }
        assert_eq!(service.json(&format!("/api/v1{path}")).await["revision"], 2);
    }
    assert_eq!(service.install.number("SELECT count(*) FROM rosters").await, Some(2));
}

#[tokio::test]
async fn two_people_who_edit_at_once_both_keep_their_changes_and_each_save_can_be_restored() {
    let service = Service::start().await;
    let (mut owner, mut operator) = (Browser::new(&service), Browser::of_operator(&service));
    let path = owner.create("Class", "Morning\na.localhost\nb.localhost").await;
    let (edit, api) = (format!("{path}/edit"), format!("/api/v1{path}"));
    operator
        .submit(
            &edit,
            &[
                ("title", "Year 9"),
                ("text", "Morning\nb.localhost\nc.localhost"),
                ("revision", "1"),
            ],
        )
        .await;
    owner
        .submit(
            &edit,
            &[
                ("title", "Class"),
                ("text", "Morning\na.localhost\n\nEvening\nb.localhost"),
                ("revision", "1"),
            ],
        )
        .await;
    assert!(owner.text(&format!("{path}/members")).await.contains("their changes are kept too"));
    let merged = service.json(&api).await;
    assert_eq!(
        (&merged["title"], &merged["text"]),
        (&json!("Year 9"), &json!("Morning\nc.localhost\n\nEvening\nb.localhost"))
    );

    let page = words(&owner.text(&format!("{path}/versions?from=1&to=3")).await);
    assert_in_order(
        &page,
        &[
            "Year 9 was “Class”",
            "Added Evening",
            "c.localhost",
            "Removed a.localhost",
            "Moved b.localhost from “Morning” to “Evening”",
            "Version 3",
            "Version 2",
            "by the operator",
            "Version 1",
        ],
    );
    owner.post(&format!("{path}/versions"), &[("revision", "1")]).await;
    let restored = service.json(&api).await;
    assert_eq!(
        (&restored["sites"], &restored["revision"]),
        (&json!(["a.localhost", "b.localhost"]), &json!(4))
    );
}

#[tokio::test]
async fn a_visitors_history_is_capped_by_its_size() {
    let service = Service::start().await;
    let mut owner = Browser::new(&service);
    let path = owner.create("Long", "").await;
    for number in 0..12 {
        let text = format!("Edit {number}{}", "\n".repeat(60_000));
        saved_at(
            owner.submit(&format!("{path}/edit"), &[("title", "Long"), ("text", &text)]).await,
        )
        .await;
    }
    assert_eq!(service.install.number("SELECT min(revision) FROM roster_versions").await, Some(6));

    owner
        .submit(
            &format!("{path}/edit"),
            &[("title", "Long"), ("text", "ann.localhost"), ("revision", "1")],
        )
        .await;
    assert_in_order(
        &words(&owner.text(&format!("{path}/members")).await),
        &["nothing was removed", "ann.localhost", "Edit 11"],
    );
}

#[tokio::test]
async fn a_save_after_the_session_has_ended_comes_back_with_its_text() {
    let service = Service::start().await;
    create(&service, "Garden", "").await;
    for path in ["/rosters/new", "/rosters/garden/edit"] {
        let fields = [("title", "Garden"), ("text", "Mine </textarea>"), ("as_operator", "true")];
        let answer = Browser::new(&service).submit(path, &fields).await;
        assert_eq!(answer.status(), 401);
        assert_in_order(
            &answer.text().await.unwrap(),
            &["session has ended", "as_operator", "Mine &lt;/textarea&gt;"],
        );
    }
    assert_eq!(service.install.number("SELECT count(*) FROM roster_versions").await, Some(1));
}

#[tokio::test]
async fn what_was_pasted_is_offered_first() {
    let service = Service::start().await;
    let (joann, port) = (service.wiki("joann", &["Wax"]).await, service.sandbox.port());
    write_roster(&service, &joann, "Friends", joann.to_string());
    service.crawl().await;
    service.text(&format!("/{joann}/friends/members")).await;
    create(&service, "Garden", "").await;
    let oann = format!("oann.localhost:{port}");
    for (typed, first) in [
        (format!("http://{oann}/view/seeds"), oann.clone()),
        (oann.clone(), oann.clone()),
        ("oann.localhost".into(), "oann.localhost".into()),
        ("oann".into(), joann.to_string()),
        ("joann.loc".into(), joann.to_string()),
        (format!("{oann}, {joann}"), format!("{oann}\n{joann}")),
        (format!("http://{joann}/view/friends"), format!("ROSTER {joann}/friends")),
        (format!("{PUBLIC_URL}/{oann}/pals/roster.html"), format!("ROSTER {oann}/pals")),
        (format!("{PUBLIC_URL}/rosters/garden/members"), "ROSTER garden".into()),
        (format!("{PUBLIC_URL}/?site={joann}"), joann.to_string()),
        (format!("{PUBLIC_URL}/pages/{joann}/wax"), joann.to_string()),
    ] {
        assert_eq!(suggested(&service, "typed", &typed).await[0]["line"], first, "{typed}");
    }
}

#[tokio::test]
async fn the_editor_suggests_the_wikis_that_members_fork_and_link_to_and_says_why() {
    let service = Service::start().await;
    let [ann, bo, source, cited, hidden] =
        service.wikis(["ann", "bo", "source", "cited", "hidden"]).await;
    for wiki in [&source, &cited, &hidden] {
        service.write(wiki, "Tides", "Twice a day.");
    }
    for member in [&ann, &bo] {
        service.sandbox.fork(&source, member, "tides", service.now());
    }
    service.write(&ann, "Reading", &format!("[http://{cited}/view/tides Tides], [http://{hidden}/view/tides more], [http://{bo}/view/tides Bo]"));
    service.crawl().await;
    service.sandbox.set_site(&hidden, Behaviour::LoginOnly);
    service.after(HOUR).await;
    let found = suggested(&service, "members", &format!("{ann}\n{bo}")).await;
    assert_eq!(column(&found, "line"), [source.as_str(), cited.as_str()]);
    assert_eq!(
        column(&found, "note"),
        [
            format!("{ann} and 1 other member forked 2 pages from it"),
            format!("{ann} linked to it from 1 page")
        ]
    );

    let page = service.text(&format!("/rosters/new?copies={source}/tides")).await;
    let markup = page.split_once("<textarea").unwrap().1.split_once("</textarea").unwrap().0;
    assert!(
        page.contains("Wikis with Tides")
            && [&ann, &bo, &source].iter().all(|wiki| markup.contains(wiki.as_str()))
    );
    assert!(!markup.contains(hidden.as_str()));
}

#[tokio::test]
async fn each_row_says_whether_its_wiki_is_alive_and_what_it_is_called_now() {
    let service = Service::start().await;
    let (alive, dead, old) = (
        service.wiki("alive", &["Wax"]).await,
        service.wiki("dead", &["Wax"]).await,
        service.wiki("old", &["Wax"]).await,
    );
    let (new, typo) = (service.sandbox.add_wiki("new"), service.sandbox.add_wiki("typo"));
    service.write(&new, "Wax", "Notes on Wax.");
    service.crawl().await;
    let (text, mut visitor) = (format!("{alive}\n{dead}\n{old}\n{typo}"), Browser::new(&service));
    service.sandbox.set_site(&old, Behaviour::MovedTo(new.clone()));
    [&dead, &typo].into_iter().for_each(|wiki| service.sandbox.set_site(wiki, Behaviour::HangUp));
    visitor.create("Class", &text).await;
    for _ in 0..6 {
        service.after(HOUR).await;
    }
    let rows = visitor.reading(&[("text", &text)]).await["rows"].take();
    let facts = Vec::from_iter(
        rows.as_array()
            .unwrap()
            .iter()
            .map(|row| json!([row["note"], row["is_dead"], row["new_name"]])),
    );
    assert_eq!(
        json!(facts),
        json!([
            ["", false, null],
            ["down", true, null],
            ["", false, new],
            ["no wiki answers", true, null]
        ])
    );
    assert!(
        rows[0]["changed_ms"].as_i64() < Some(service.now().0 - HOUR.as_millis() as i64)
            && rows[0]["changed_ms"].is_i64()
    );
}

#[tokio::test]
async fn a_local_roster_says_which_included_roster_fails_and_why() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    write_roster(&service, &hive, "Friends", hive.to_string());
    assert_eq!(
        create(&service, "Outer", &format!("ROSTER {hive}/friends")).await["problems"],
        json!([])
    );
    service.sandbox.set_path(&hive, "/friends.json", sandbox::Answer::status(500));
    service.after(2 * MINUTE).await;
    for page in ["/rosters/outer", "/rosters/outer/members", "/api/v1/rosters/outer"] {
        assert_in_order(
            &service.text(page).await,
            &[&format!("{hive}/friends is as it was last read"), "500"],
        );
    }
    assert_eq!(service.listed("/rosters/outer/roster.opml").await, [hive.as_str()]);
}

#[tokio::test]
async fn deleting_an_included_roster_is_told_on_both_sides_with_the_way_back() {
    let service = Service::start().await;
    let mut operator = Browser::of_operator(&service);
    create(&service, "Potters", "ann.localhost").await;
    create(&service, "Crafts", "ROSTER potters").await;
    Browser::new(&service).create("A secret list", "ROSTER potters").await;
    let mut owner = Browser::new(&service);
    let own = owner.create("Mine", "").await;
    Browser::new(&service)
        .create("Another secret", &format!("ROSTER {}", &own["/rosters/".len()..]))
        .await;
    assert!(owner.text(&format!("{own}/edit")).await.contains("missing from 1 other roster."));

    let warning = "its wikis are missing from “Crafts” and “A secret list”";
    assert!(operator.text("/rosters/potters/edit").await.contains(warning));
    operator.post("/rosters/potters/delete", &[]).await;
    assert_in_order(
        &words(&operator.text("/rosters").await),
        &["Potters is deleted", warning, "Undo"],
    );
    assert_in_order(
        &service.text("/rosters/crafts").await,
        &["which was deleted", "href=\"/rosters/potters\"", "Restore it"],
    );
    assert!(words(&operator.text("/rosters/potters").await).contains("Restore Potters"));
    let to_a_reader = service.get("/rosters/potters").await;
    assert_eq!(to_a_reader.status(), 404);
    assert_in_order(
        &words(&to_a_reader.text().await.unwrap()),
        &["This roster was deleted", "Sign in to restore it"],
    );
    operator.post("/rosters/potters/restore", &[]).await;
    assert_eq!(service.json("/api/v1/rosters/crafts").await["sites"], json!(["ann.localhost"]));
}

#[tokio::test]
async fn an_address_pasted_at_the_list_opens_the_roster_that_it_means() {
    let service = Service::start().await;
    let here = format!("http://{}", service.process.settings.listen);
    let open = async |pasted: &str| {
        service
            .request(
                Method::GET,
                &format!(
                    "/rosters?{}",
                    form_urlencoded::Serializer::new(String::new())
                        .append_pair("page", pasted)
                        .finish()
                ),
            )
            .send()
            .await
            .unwrap()
    };
    for (pasted, meant) in [
        (format!("{PUBLIC_URL}/rosters/garden"), "/rosters/garden"),
        (format!("{here}/rosters/garden/members"), "/rosters/garden"),
        (format!("{PUBLIC_URL}/rosters/garden/roster.xml?digest=daily"), "/rosters/garden"),
        (format!("{PUBLIC_URL}/garden.json"), "/rosters/garden"),
        ("ROSTER feeds.example/garden".into(), "/rosters/garden"),
        (format!("{here}/?roster=garden&kind=created"), "/rosters/garden"),
        (format!("{here}/ann.example/friends/roster.html"), "/ann.example/friends/roster.html"),
        (format!("{PUBLIC_URL}/ann.example/friends/members"), "/ann.example/friends/roster.html"),
        (
            "http://other.example/ann.example/friends/roster.opml".into(),
            "/ann.example/friends/roster.html",
        ),
        (
            "http://ann.example/view/welcome-visitors/bo.example/roster".into(),
            "/bo.example/roster/roster.html",
        ),
        (
            "http://ann.example/bo.example/friends/view/members".into(),
            "/ann.example/members/roster.html",
        ),
    ] {
        assert_eq!(
            open(&pasted).await.headers().get("location").map(|to| to.to_str().unwrap()),
            Some(meant),
            "{pasted}"
        );
    }
    for (pasted, why) in
        [("ann.example".into(), "names no page"), (format!("{here}/dashboard"), "not a roster")]
    {
        let refused = open(&pasted).await;
        assert_eq!(refused.status(), 400);
        assert_in_order(&words(&refused.text().await.unwrap()), &[why, "Local rosters"]);
    }
}

#[tokio::test]
async fn a_title_gives_a_readable_address() {
    let service = Service::start().await;
    for (title, slug) in [
        ("Café Zürich", "cafe-zurich"),
        ("ガーデン", "gaden"),
        ("River", "river-roster"),
        ("Q&A - notes", "qa-notes"),
        ("???", "roster"),
    ] {
        assert_eq!(create(&service, title, "").await["slug"], slug);
    }
    assert!(
        Browser::new(&service).create("Café Zürich", "").await.starts_with("/rosters/cafe-zurich-")
    );
}
