//! The page of settings, through the real binary, which alone has flags and variables.

use crate::{
    binary::Install,
    service::{TOKEN, words},
};

#[tokio::test]
async fn each_setting_is_shown_with_where_it_came_from_and_no_secret_is() {
    let mut install = Install::on_sqlite();
    install.token = Some(TOKEN);
    let file =
        "crawl.timeout = '7s'\nrole = 'all'\nalerts.webhook = 'http://hook.localhost:9/hush'";
    install.write("fast.toml", file);
    let server = install.serve("--role web").await;
    let page = server.request("/settings").bearer_auth(TOKEN).send().await.unwrap();
    let page = page.text().await.unwrap();
    let shown = words(&page);
    for row in [
        "role \"web\" --role",
        "loopback_only true TRIBUTARY_LOOPBACK_ONLY",
        "crawl.timeout \"7s\" the settings file",
        "crawl.per_domain 4 default",
        "alerts.webhook set, and not shown the settings file",
    ] {
        assert!(shown.contains(row), "{row} is not in {shown}");
    }
    assert!(!page.contains("hush") && !page.contains(TOKEN));
}
