//! Sleeping wikis are checked often while a live river of them is open.

use std::time::Duration;

use policy::schedule::watching::MOST_A_FARM;
use protocol::Host;

use super::create;
use crate::{
    browser::Browser,
    live::Listener,
    service::{DAY, HOUR, MINUTE, Service},
};

const SECOND: Duration = Duration::from_secs(1);

async fn asleep<const N: usize>(service: &Service, names: [&str; N]) -> [Host; N] {
    let wikis = service.wikis(names).await;
    wikis
        .iter()
        .for_each(|wiki| service.sandbox.edit(wiki, "Old", "Long ago.", service.now() - 365 * DAY));
    service.crawl().await;
    // A first check is followed by a shorter wait than usual.
    service.after(HOUR).await;
    wikis
}

#[tokio::test]
async fn a_first_edit_after_a_year_reaches_an_open_river_within_a_minute() {
    let service = Service::start().await;
    let new = service.sandbox.add_wiki("new");
    let [ann, pinned, other] = asleep(&service, ["ann", "pinned", "other"]).await;
    let path = Browser::new(&service).create("Class", &format!("{ann}\n{pinned}\n{new}")).await;
    service.crawl().await;
    service.after(8 * DAY).await;
    let store = &service.process.store;
    let pin = |site: &mut policy::site::Site| site.schedule.pinned_ms = Some(3_600_000);
    store.edit_sites(std::slice::from_ref(&pinned), service.now(), pin).await.unwrap();

    let mut river =
        Listener::connect(&service, &format!("roster={}", &path["/rosters/".len()..]), "").await;
    assert!(service.text(&format!("/sites/{ann}")).await.contains("a live river of it open"));
    service.after(55 * SECOND).await;
    [&ann, &pinned, &other, &new]
        .into_iter()
        .for_each(|wiki| service.write(wiki, "Fresh", "Today."));
    service.after(55 * SECOND).await;
    assert_eq!(river.next_item().await["title"], "Fresh");
    for (wiki, is_found) in [(&ann, true), (&new, true), (&pinned, false), (&other, false)] {
        assert_eq!(
            service.titles(&format!("site={wiki}&slug=fresh")).await.len(),
            usize::from(is_found),
            "{wiki}"
        );
    }
}

#[tokio::test]
async fn the_rivers_of_all_its_wikis_cost_a_farm_no_more_than_its_cap_and_only_while_they_are_open()
{
    let service = Service::start().await;
    let names: [String; 70] = std::array::from_fn(|number| format!("w{number}.farm"));
    let wikis = asleep(&service, names.each_ref().map(String::as_str)).await;
    create(&service, "All", &Vec::from_iter(wikis.iter().map(Host::as_str)).join("\n")).await;
    let queries = wikis.iter().map(|wiki| format!("site={wiki}")).chain(["roster=all".into()]);
    for query in queries {
        // Closing each keeps one client under its limit, and a river counts for minutes after that.
        drop(Listener::connect(&service, &query, "").await);
    }
    let checks_in = async |span| {
        service.sandbox.take_requests();
        service.after(span).await;
        service
            .sandbox
            .take_requests()
            .iter()
            .filter(|it| it.path == "/system/sitemap.json")
            .count()
    };
    assert_eq!([checks_in(MINUTE).await, checks_in(MINUTE).await], [MOST_A_FARM; 2]);
    checks_in(2 * MINUTE).await;
    assert_eq!(checks_in(2 * MINUTE).await, 0);
}
