//! Remove erases, and `compact` gives the space back.

use std::fs;

use sandbox::{Answer, Behaviour};
use serde_json::json;

use super::image;
use crate::{
    browser::Browser,
    service::{DAY, HOUR, Service},
};

/// Whether any of the installation's databases, logs and backups holds these bytes.
fn is_on_disk(service: &Service, bytes: &[u8]) -> bool {
    let files = fs::read_dir(service.install.path("")).unwrap();
    let mut contents = files.map(|file| fs::read(file.unwrap().path()).unwrap());
    contents.any(|content| {
        content.windows(bytes.len()).any(|window| window.eq_ignore_ascii_case(bytes))
    })
}

#[tokio::test]
async fn removing_a_private_wiki_erases_it_from_the_file_and_from_later_backups() {
    let service = Service::start().await;
    let (ann, bo) = (service.wiki("ann", &["Welcome"]).await, service.wiki("bo", &["Sand"]).await);
    let (item, picture) = image(1, 2000);
    service.sandbox.set_path(&ann, "/robots.txt", Answer::json("User-agent: *\nDisallow: /wombat"));
    service.crawl().await;
    service.write(&ann, "Zygomorph", "The quokka is a secret.");
    service.add(&ann, "Zygomorph", item);
    let members = format!("Xylophonists\n{bo}\n{}", service.sandbox.host("unknown"));
    service.add(&ann, "Zygomorph", json!({"type": "roster", "text": members}));
    service.after(HOUR).await;
    service.write(&ann, "Zygomorph", "So is its edit.");
    service.after(DAY).await;
    service.after(DAY).await;
    let roster = format!("/{ann}/zygomorph/members.csv");
    assert!(service.text(&roster).await.contains("Xylophonists"));
    assert!(service.text("/river.xml?digest=daily").await.contains("Zygomorph"));
    let secrets: [&[u8]; 5] =
        [b"zygomorph", b"wombat", b"quokka", b"xylophonist", &picture[100..132]];
    service.install.run("backup before.db").await.succeeds();
    assert!(secrets.iter().all(|secret| is_on_disk(&service, secret)));
    fs::remove_file(service.install.path("before.db")).unwrap();
    service.sandbox.set_site(&ann, Behaviour::LoginOnly);
    service.check(&ann).await;

    let fields = [("action", "remove-confirmed"), ("host", ann.as_str())];
    assert!(
        Browser::of_operator(&service)
            .press("/sites/act", &fields)
            .await
            .contains("Removed 1 site")
    );
    service.install.run("backup after.db").await.succeeds();
    for secret in secrets {
        assert!(!is_on_disk(&service, secret), "{}", String::from_utf8_lossy(secret));
    }
    assert!(service.get(&roster).await.status().is_client_error());
    assert_eq!(service.titles("q=notes").await, ["Sand"]);
}

#[tokio::test]
async fn compact_gives_the_space_back_while_a_server_runs() {
    let service = Service::start().await;
    let (ann, store) = (service.wiki("ann", &["Album"]).await, &service.process.store);
    service.wiki("bo", &["Sand"]).await;
    service.add(&ann, "Album", image(1, 3_000_000).0);
    service.crawl().await;
    store.remove_sites(&[ann]).await.unwrap();
    let before = store.size_in_bytes().await.unwrap();

    assert!(service.install.run("compact").await.succeeds().starts_with("Compacted "));
    assert!(store.size_in_bytes().await.unwrap() < before - 2_500_000);
    assert_eq!(service.titles("q=notes").await, ["Sand"]);
    service
        .install
        .run("compact --database mistyped.db")
        .await
        .fails_in_one_line("there is no database");
}
