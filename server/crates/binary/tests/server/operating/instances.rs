//! The list of instances, when they fall, are blocked, or come in by mistake.

use sandbox::{Behaviour, Instance};

use crate::{
    browser::Browser,
    service::{HOUR, Service},
};

fn titled(title: &str) -> Instance {
    Instance { title: title.into(), ..Instance::running("mastodon", "4.3.2") }
}

#[tokio::test]
async fn when_every_instance_is_down_the_chart_falls_to_zero_and_keeps_their_software() {
    let service = Service::start().await;
    service.wiki("witness", &["Ash"]).await;
    let hosts =
        [service.instance("a", titled("A")).await, service.instance("b", titled("B")).await];
    service.crawl().await;
    service.after(HOUR).await;
    let page = service.text("/instances").await;
    assert!(page.contains("mastodon: latest 2, highest 2"), "{page}");
    hosts.iter().for_each(|host| service.sandbox.set_site(host, Behaviour::Parked));
    for host in &hosts {
        service.until_it_is(host, "down").await;
    }
    service.after(HOUR).await;
    let page = service.text("/instances?period=week").await;
    assert!(page.contains("mastodon: latest 0, highest 2"), "{page}");
    assert!(page.contains(r#"<option value="mastodon">"#));
}

#[tokio::test]
async fn lists_are_searched_in_any_alphabet_and_case_and_by_a_pasted_address() {
    let service = Service::start().await;
    service.instance("french", titled("Chez Émile")).await;
    service.instance("russian", titled("ПРИВЕТ, мир")).await;
    let wiki = service.wiki("kiln", &["Ash"]).await;
    service.crawl().await;
    assert_eq!(service.hosts_in("/instances.csv?q=émile").await, ["french"]);
    assert_eq!(service.hosts_in("/instances.csv?q=Привет").await, ["russian"]);
    assert_eq!(service.hosts_in(&format!("/sites.csv?q={wiki}/view/ash")).await, ["kiln"]);
}

#[tokio::test]
async fn imported_instances_sort_by_their_dates() {
    let service = Service::start().await;
    let list = "instance,first_seen\nb.localhost,2021-05-01\nc.localhost,2019-05-01\na.localhost,2023-05-01";
    Browser::of_operator(&service).submit("/sites/add", &[("file", list)]).await;
    assert_eq!(service.hosts_in("/instances.csv?sort=added").await, ["c", "b", "a"]);
}

#[tokio::test]
async fn an_instance_added_as_a_wiki_is_put_right_but_a_real_wiki_stays_one() {
    let service = Service::start().await;
    let (town, wiki) = (
        service.sandbox.add_instance("town", titled("Town")),
        service.wiki("kiln", &["Ash"]).await,
    );
    let mut operator = Browser::of_operator(&service);
    assert!(operator.text("/sites").await.contains("href=\"/instances\""));
    operator.submit("/sites/add", &[("hosts", town.as_str())]).await;
    service.crawl().await;
    for host in [&town, &wiki] {
        operator.press("/sites/act", &[("action", "switch-kind"), ("host", host.as_str())]).await;
    }
    service.crawl().await;
    assert_eq!(service.site(&town).await["software"]["name"], "mastodon");
    assert_eq!(
        (service.site(&wiki).await["kind"].as_str(), service.titles("").await.len()),
        (Some("wiki"), 1)
    );
}

#[tokio::test]
async fn the_operator_can_reach_a_blocked_instance_to_unblock_it() {
    let service = Service::start().await;
    let town = service.instance("town", titled("Town")).await;
    let mut operator = Browser::of_operator(&service);
    operator.press("/sites/act", &[("action", "block"), ("host", town.as_str())]).await;
    assert!(!service.text("/instances").await.contains(town.as_str()));
    assert!(
        operator
            .text("/instances?state=blocked")
            .await
            .contains(&format!("href=\"/instances/{town}\""))
    );
    assert!(operator.text(&format!("/instances/{town}")).await.contains(">Unblock<"));
}
