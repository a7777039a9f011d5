//! `POST /match`.

use protocol::Host;
use reqwest::{Method, Response};
use serde_json::{Value, json};

use crate::{
    released::{as_released, serve},
    service::{HOUR, Service, assert_refused},
};

async fn ask(service: &Service, form: &[(&str, &str)]) -> Response {
    service.request(Method::POST, "/match").form(form).send().await.unwrap()
}

/// Each page as the first label of its wiki, and its slug.
async fn found(service: &Service, find: &str, how: &str, query: &str) -> String {
    let form = [("find", find), ("match", how), ("query", query)];
    let answer: Value = ask(service, &form).await.json().await.unwrap();
    let pages = answer["result"].as_object().unwrap().iter().flat_map(|(slug, sites)| {
        let label = |site: &Value| site.as_str().unwrap().split('.').next().unwrap().to_owned();
        sites.as_array().unwrap().iter().map(move |site| format!("{}/{slug}", label(site)))
    });
    Vec::from_iter(pages).join(" ")
}

async fn with_pages() -> (Service, [Host; 2]) {
    let service = Service::start().await;
    let [hive, kiln] = service.wikis(["hive", "kiln"]).await;
    service.write(&hive, "Wax", "Melting combs, as in [[Solar Melter]].");
    service.sandbox.fork(&hive, &kiln, "Wax", service.now());
    let story = json!([
        {"type": "reference", "id": "r1", "site": "far.localhost", "slug": "glaze", "title": "Glazes", "text": "Melting ash."},
        {"type": "reference", "id": "r2", "site": "far.localhost", "title": "Cone Six"},
        {"type": "roster", "id": "copy", "alias": "original", "text": "Potters\nwheel.localhost\nROSTER guild.localhost/all"},
        {"type": "graphviz", "id": 77, "text": "digraph { \"[[Bisque]]\" }"},
    ]);
    service.sandbox.put_page(
        &kiln,
        "firing",
        json!({"title": "Firing", "story": story}).to_string(),
    );
    service.crawl().await;
    (service, [hive, kiln])
}

async fn assert_finds_each_kind(service: &Service, hive: &Host) {
    let (firing, wax) = ("kiln/firing", "hive/wax kiln/wax");
    for (find, how, query, expected) in [
        ("words", "and", "melting COMBS", wax),
        ("words", "and", "combs ash", ""),
        ("words", "or", "combs ash", "kiln/firing hive/wax kiln/wax"),
        ("words", "or", "!?", ""),
        ("slugs", "and", "wax", wax),
        ("slugs", "and", "wax firing", ""),
        ("slugs", "or", "firing glaze", firing),
        ("links", "and", "solar-melter", wax),
        ("links", "and", "glaze cone-six bisque", firing),
        ("links", "or", "glazes wax", ""),
        ("sites", "and", "far.localhost Wheel.localhost guild.localhost", firing),
        ("sites", "and", hive.as_str(), "kiln/wax"),
        ("items", "and", "original r1 77", firing),
        ("items", "or", "copy", ""),
        ("plugins", "and", "graphviz roster", firing),
        ("plugins", "or", "paragraph video", wax),
        ("plugins", "or", "' \" * :* | &", ""),
    ] {
        assert_eq!(found(service, find, how, query).await, expected, "{find} {how} {query}");
    }
}

#[tokio::test]
async fn it_finds_by_words_slugs_links_sites_items_and_plugins() {
    let (service, [hive, _]) = with_pages().await;
    assert_finds_each_kind(&service, &hive).await;
}

#[tokio::test]
async fn an_index_from_before_these_kinds_is_filled_from_the_stored_pages() {
    let (service, [hive, _]) = with_pages().await;
    service.install.execute("DELETE FROM search; INSERT INTO counters VALUES ('indexed', 0)").await;
    assert_finds_each_kind(&service.restart().await, &hive).await;
    let released = serve(as_released("8b9c339").await.0).await;
    assert!(found(&released, "slugs", "and", "pears").await.contains("orchard/pears"));
}

#[tokio::test]
async fn it_follows_edits_and_deletions() {
    let (service, [hive, kiln]) = with_pages().await;
    service.process.clock.advance(HOUR);
    service.sandbox.edit(&hive, "Wax", "See [[Candles]].", service.now());
    service.sandbox.delete_page(&kiln, "Wax");
    service.after(HOUR).await;
    assert_eq!(found(&service, "links", "and", "solar-melter").await, "");
    assert_eq!(found(&service, "links", "and", "candles").await, "hive/wax");
}

#[tokio::test]
async fn it_has_the_federations_defaults_and_shape_and_ignores_other_fields() {
    let (service, [hive, kiln]) = with_pages().await;
    let answer = ask(&service, &[("query", "melting combs"), ("input", "true")]).await;
    assert_eq!(answer.headers()["access-control-allow-origin"], "*");
    let params = json!({"query": "melting combs", "find": "words", "match": "and"});
    let expected = json!({"params": params, "result": {"wax": [hive, kiln]}, "partial": false});
    assert_eq!(answer.json::<Value>().await.unwrap(), expected);
}

#[tokio::test]
async fn a_bad_form_is_refused_by_its_field_to_any_origin() {
    let (service, many) = (Service::start().await, "a ".repeat(201));
    for (form, naming) in [
        (&[("find", "words")][..], "query: "),
        (&[("query", "  ")], "query: "),
        (&[("query", &many)], "query: at most 200"),
        (&[("query", "wax"), ("find", "titles")], "find: \"titles\" is not one of: words, slugs"),
        (&[("query", "wax"), ("match", "xor")], "match: \"xor\" is not one of: and, or"),
    ] {
        let answer = ask(&service, form).await;
        assert_eq!(answer.headers()["access-control-allow-origin"], "*");
        assert_refused(answer, 400, naming).await;
    }
}

#[tokio::test]
async fn past_a_thousand_pages_it_gives_the_newest_and_says_so() {
    let service = Service::start().await;
    let titles = Vec::from_iter((0..1001).map(|number| format!("Note {number}")));
    service.wiki("hive", &Vec::from_iter(titles.iter().map(String::as_str))).await;
    service.crawl().await;
    let answer: Value = ask(&service, &[("query", "notes")]).await.json().await.unwrap();
    let result = answer["result"].as_object().unwrap();
    assert!(answer["partial"] == true && result.len() == 1000 && !result.contains_key("note-0"));
}
