//! A wiki or a farm that loses its pages is reported.

use protocol::Host;

use super::source_path;
use crate::{
    binary::Install,
    service::{HOUR, Service, words},
};

async fn with_a_webhook() -> Service {
    Service::on(Install::new().await, |settings, sandbox| {
        settings.alerts.webhook = sandbox.webhook_url()
    })
    .await
}

impl Service {
    async fn wiki_of(&self, name: &str, pages: usize) -> Host {
        let titles = Vec::from_iter((0..pages).map(|number| format!("Note {number}")));
        self.wiki(name, &Vec::from_iter(titles.iter().map(String::as_str))).await
    }

    async fn lose(&self, wiki: &Host, pages: usize) {
        (0..pages).for_each(|number| self.sandbox.delete_page(wiki, &format!("Note {number}")));
        self.check(wiki).await;
    }
}

#[tokio::test]
async fn a_class_whose_farm_comes_back_empty_is_reported_with_one_alert_and_its_pages_are_kept() {
    let service = with_a_webhook().await;
    let mut class = Vec::new();
    for number in 0..5 {
        class.push(service.wiki_of(&format!("student-{number}.school"), 2).await);
    }
    service.crawl().await;
    let disk =
        ["note-0", "note-1"].map(|slug| (slug, service.sandbox.page(&class[0], slug).unwrap()));
    for (wiki, reported) in class.iter().zip([0, 0, 3, 4, 5]) {
        service.lose(wiki, 2).await;
        assert_eq!(service.feed_titles("/changes.xml?what=emptied").await.len(), reported);
    }
    service.after(HOUR).await;

    let alerts = service.sandbox.alerts();
    assert!(
        matches!(&alerts[..], [alert] if alert["event"] == "emptied" && alert["farm"] == class[0].domain()),
        "{alerts:?}"
    );
    let dashboard = words(&service.text("/dashboard").await);
    assert!(
        dashboard.contains("Pages were lost.") && dashboard.contains("and 4 more wikis"),
        "{dashboard}"
    );
    let own = service.text(&format!("/changes.xml?site={}", class[0])).await;
    assert!(own.contains("was emptied: 2 pages left its sitemap at once."), "{own}");

    service.write(&class[0], "Note 0", "Begun again.");
    service.check(&class[0]).await;
    for (path, (_, page)) in ["note-0/source?earlier=1", "note-1/source"].iter().zip(&disk) {
        let kept = service.operator_gets(&format!("/api/v1/pages/{}/{path}", class[0])).await;
        assert_eq!(kept.bytes().await.unwrap(), page);
    }
    assert_eq!(service.get(&source_path(&class[0], "note-1")).await.status(), 404);
}

#[tokio::test]
async fn a_lone_wiki_is_reported_if_it_loses_most_of_its_pages_and_ten_at_least() {
    for (pages, lost, is_reported) in [(9, 9, false), (30, 15, false), (19, 10, true)] {
        let service = with_a_webhook().await;
        let wiki = service.wiki_of("ann", pages).await;
        service.crawl().await;
        let sitemap = service.sandbox.sitemap(&wiki);
        service.lose(&wiki, lost).await;
        service.after(HOUR).await;
        let is_on_the_dashboard =
            async || service.text("/dashboard").await.contains("Pages were lost.");
        assert_eq!(
            (service.sandbox.alerts().len(), is_on_the_dashboard().await),
            (is_reported.into(), is_reported)
        );

        service.sandbox.set_path(&wiki, "/system/sitemap.json", sandbox::Answer::json(sitemap));
        service.check(&wiki).await;
        assert!(!is_on_the_dashboard().await);
    }
}

#[tokio::test]
async fn pages_that_were_deleted_earlier_do_not_keep_the_warning_up() {
    let service = with_a_webhook().await;
    let wiki = service.wiki_of("ann", 18).await;
    service.crawl().await;
    service.lose(&wiki, 8).await;
    service.check(&wiki).await;
    let sitemap = service.sandbox.sitemap(&wiki);
    for (listed, is_warned) in [("[]".into(), true), (sitemap, false)] {
        service.sandbox.set_path(&wiki, "/system/sitemap.json", sandbox::Answer::json(listed));
        for _ in 0..3 {
            service.check(&wiki).await;
            service.after(HOUR).await;
        }
        assert_eq!(service.text("/dashboard").await.contains("Pages were lost."), is_warned);
    }
}
