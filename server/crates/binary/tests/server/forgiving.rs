//! Search as people type it: with slips, with signs, and about common things.

use serde_json::{Value, json};

use crate::service::{HOUR, Service, column, short, words};

async fn with_pages(pages: &[(&str, &str)]) -> (Service, protocol::Host) {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    pages.iter().for_each(|(title, text)| service.write(&ann, title, text));
    service.crawl().await;
    (service, ann)
}

#[tokio::test]
async fn a_query_that_finds_nothing_is_corrected_and_says_so_but_a_river_is_not() {
    let (service, _) = with_pages(&[
        ("Pattern Language", "Rooms want light on two sides."),
        ("Streets", "Every neighborhood needs a bakery beside the station."),
        ("Boats", "A harbour at dusk."),
    ])
    .await;
    for (typed, corrected, slug) in [
        ("patern language", json!("pattern language"), "pattern-language"),
        ("pattern languuage", json!("pattern language"), "pattern-language"),
        ("bakary", json!("bakery"), "streets"),
        ("needs bakery harbour station", json!("needs bakery station"), "streets"),
        ("neighbourhood", Value::Null, "streets"),
    ] {
        let answer = service.search(typed, "").await;
        assert_eq!(
            (&answer["corrected"], column(&answer["pages"], "slug").concat().as_str()),
            (&corrected, slug)
        );
    }
    let page = service.text("/search?q=patern+language").await;
    assert!(words(&page).contains("“patern language”") && page.contains("exact=1"));
    assert!(service.found("patern language").await.is_empty());
    assert!(service.feed_titles("/river.xml?q=patern+language").await.is_empty());
}

#[tokio::test]
async fn a_correction_has_no_word_of_a_withheld_page_or_of_another_wiki() {
    let (service, ann) = with_pages(&[("Marzipan", "Almonds."), ("Bread", "Flour.")]).await;
    assert_eq!(service.search("marzipon", "").await["corrected"], "marzipan");
    assert_eq!(service.search("marzipon", "&site=bo.localhost").await["corrected"], Value::Null);
    service.sandbox.delete_page(&ann, "Marzipan");
    service.after(HOUR).await;
    assert_eq!(service.search("marzipon", "").await["corrected"], Value::Null);
}

#[tokio::test]
async fn signs_are_read_as_a_web_search_reads_them() {
    let (service, _) = with_pages(&[
        ("A", "A garden of roses."),
        ("B", "A garden of leeks, or so."),
        ("Vitamin C", "Oranges."),
        ("D", "Written in C++ long ago."),
        ("Don’t Panic", "Send an e-mail."),
        ("Anticorruption Layer", "A hy\u{ad}phen."),
    ])
    .await;
    for (typed, slugs) in [
        ("garden -roses", "b"),
        ("roses OR oranges", "a vitamin-c"),
        ("garden roses OR oranges", "a"),
        ("C++", "d"),
        ("dont panic", "dont-panic"),
        ("don't panic", "dont-panic"),
        ("email", "dont-panic"),
        ("anti-corruption layer", "anticorruption-layer"),
        ("hyphen", "anticorruption-layer"),
    ] {
        let mut found = service.found(typed).await;
        found.sort();
        assert_eq!(found.join(" "), slugs, "{typed}");
    }
}

#[tokio::test]
async fn other_wikis_show_early_and_their_counts_narrow_the_search() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    service.write(&bo, "Shore", "There is kelp on it.");
    (0..30).for_each(|number| service.write(&ann, &format!("Note {number}"), "More kelp."));
    service.crawl().await;
    let answer = service.search("kelp", "&limit=5").await;
    assert!(answer["pages"].as_array().unwrap().iter().any(|page| short(page) == "bo"), "{answer}");
    assert_eq!(answer["wikis"], json!([{"site": ann, "pages": 30}, {"site": bo, "pages": 1}]));
    let page = service.text("/search?q=kelp").await;
    assert!(words(&page).contains("On 2 wikis") && page.contains("site=bo.localhost"));

    let past_the_last = service.get("/search?q=kelp&before=500").await;
    let last = past_the_last.headers()["location"].to_str().unwrap();
    assert!(service.text(last).await.contains(&format!("/pages/{ann}/note-")));
    for (within, count) in [(&ann, 0), (&bo, 1)] {
        let suggested =
            service.json(&format!("/fn/leads?typed=shore&within=site%3D{within}")).await;
        assert_eq!(column(&suggested, "title").len(), count);
    }
    let wikis = words(&service.text("/wikis?q=kelp").await);
    assert!(wikis.contains("30 on this") && wikis.contains("1 on this"), "{wikis}");
}

#[tokio::test]
async fn a_name_beyond_ascii_is_shown_and_found_as_typed() {
    let service = Service::start().await;
    let wiki = service.wiki("xn--bcher-kva", &["Novels"]).await;
    service.crawl().await;
    for path in ["/", "/search?q=novels", "/wikis?q=b%C3%BCcher"] {
        assert!(service.text(path).await.contains("bücher.localhost"), "{path}");
    }
    assert_eq!(service.json("/fn/leads?typed=b%C3%BCcher").await[0]["site"], wiki.as_str());
}
