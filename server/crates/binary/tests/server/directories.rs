//! Naming directories, and seeing how each fares.

use sandbox::Behaviour;
use tributary::settings::Endpoint;

use crate::{
    binary::{Install, Ran},
    service::Service,
};

async fn in_force(file: &str, variable: Option<&str>, flags: &str) -> Ran {
    let install = Install::on_sqlite();
    install.write("given.toml", file);
    let mut command = install.command(format!("config --config given.toml {flags}").trim_end());
    Ran::of(command.env_clear().envs(variable.map(|urls| ("TRIBUTARY_DIRECTORY_URL", urls))), "")
        .await
}

#[tokio::test]
async fn directories_are_named_by_a_repeated_flag_a_variable_a_string_or_a_list() {
    let urls = |ran: Ran| ran.succeeds().parse::<toml::Table>().unwrap()["directory_url"].clone();
    let both = toml::Value::from(vec!["http://a.localhost/x,y", "http://b.localhost/"]);
    for ran in [
        in_force(
            "directory_url = 'none'",
            None,
            "--directory-url http://a.localhost/x,y --directory-url http://b.localhost",
        )
        .await,
        in_force("", Some("http://a.localhost/x,y,http://b.localhost"), "").await,
        in_force("", Some("http://a.localhost/x,y  http://b.localhost"), "").await,
        in_force("directory_url = ['http://a.localhost/x,y', 'http://b.localhost']", None, "")
            .await,
    ] {
        assert_eq!(urls(ran), both);
    }
    assert_eq!(urls(in_force("directory_url = 'http://b.localhost'", None, "").await), both[1]);
    assert_eq!(urls(in_force("", None, "").await).as_array().unwrap().len(), 3);
    in_force("directory_url = ['none', 'http://b.localhost']", None, "")
        .await
        .fails_in_one_line("both none and a URL");
    in_force("directory_url = ['b.localhost']", None, "")
        .await
        .fails_in_one_line("line 1: directory_url");
}

#[tokio::test]
async fn the_dashboard_has_each_directorys_result_and_a_snag_only_when_all_fail() {
    let service = Service::on(Install::new().await, |settings, sandbox| {
        let dead = format!("http://ann:secret@{}/hidden-path", sandbox.host("dead"));
        settings.directory_url =
            [dead, sandbox.directory_url()].map(|url| Endpoint(url.parse().ok())).into();
    })
    .await;
    let (dead, directory) = (service.sandbox.host("dead"), service.sandbox.host("directory"));
    service.sandbox.set_site(&dead, Behaviour::Parked);
    service.sandbox.list_in_directory(&service.wiki("hive", &["Wax"]).await);
    service.crawl().await;
    let page = service.text("/dashboard").await;
    for words in [
        &format!("Directory at {dead}"),
        "its answer is a web page",
        "1 wiki listed",
        "All is well.",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("secret") && !page.contains("hidden-path"));

    service.sandbox.set_site(&directory, Behaviour::HangUp);
    service.after(policy::settings::DAY).await;
    assert!(service.text("/dashboard").await.contains("Failing: directory."));
}
