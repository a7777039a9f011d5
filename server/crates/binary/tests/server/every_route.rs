//! Every route, asked by a visitor and by the operator about a site in each state.

use std::{collections::BTreeSet, time::Duration};

use Access::*;
use Tells::*;
use protocol::{FoundBy, Host, SiteKind, SiteState};
use reqwest::{Method, Response};
use sandbox::Instance;
use serde_json::json;
use service::feeds::{Address, Format};
use store::{Filter, NewSite};

use crate::service::{HOUR, Service, TOKEN};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Access {
    Open,
    Dashboard,
    ApiList,
    Operator,
}

/// What the answer holds of a site that may be shown.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Tells {
    Nothing,
    WikiText,
    WikiName,
    InstanceTitle,
}

/// A method with a route, or `FEED`; then what is asked, if that is more than the route.
/// A form is sent as its query string. The order keeps one row from spoiling the next.
#[rustfmt::skip]
const TABLE: &[(&str, &str, Access, Tells)] = &[
    ("GET /", "", Open, WikiText),
    ("GET /", "/?site=WIKI", Open, WikiText),
    ("GET /", "/?q=quince", Open, WikiText),
    ("GET /river.html", "", Open, WikiText),
    ("GET /{host}/peers.html", "/WIKI/peers.html", Open, WikiText),
    ("GET /{host}/{slug}/roster.html", "/WIKI/friends/roster.html", Open, WikiText),
    ("GET /{host}/{slug}/members", "/WIKI/friends/members", Open, WikiText),
    ("GET /following", "/following?site=WIKI", Open, WikiText),
    ("GET /following", "/following?add=WIKI", Open, WikiText),
    ("GET /catch-up", "", Open, WikiName),
    ("GET /catch-up", "/catch-up?arrived=1970-01-01", Open, WikiText),
    ("GET /wikis", "", Open, WikiText),
    ("GET /wikis/{host}", "/wikis/WIKI", Open, Nothing),
    ("GET /reading", "", Open, Nothing),
    ("POST /reading/check", "", Open, Nothing),
    ("POST /reading/sync", "", Open, Nothing),
    ("POST /reading/look", "", Open, Nothing),
    ("POST /reading/join", "", Open, Nothing),
    ("POST /reading/link", "", Open, Nothing),
    ("POST /reading/replace", "", Open, Nothing),
    ("POST /reading/erase", "", Open, Nothing),
    ("GET /manifest.webmanifest", "", Open, Nothing),
    ("POST /fn/unread-counts", "/fn/unread-counts?marks=0-&names_wikis=true", Open, WikiName),
    ("POST /fn/unread-ranges", "/fn/unread-ranges?marks=0-&ceiling=9000000000000000000", Open, Nothing),
    ("POST /fn/unread-river", "/fn/unread-river?marks=0-", Open, WikiText),
    ("GET /items/{id}", "/items/ITEM", Open, WikiText),
    ("GET /pictures/{id}", "/pictures/ITEM", Open, WikiText),
    ("GET /pages/{host}/{slug}", "/pages/WIKI/friends", Open, WikiText),
    ("GET /pages/{host}/{slug}", "/pages/WIKI/common", Open, WikiName),
    ("GET /pages/{host}/{slug}/diff", "/pages/WIKI/album/diff?from=0&to=1", Open, WikiText),
    ("GET /pages/{host}/{slug}/picture", "/pages/WIKI/friends/picture?key=PLUM", Open, WikiText),
    ("GET /wikis/{host}/export.json", "/wikis/WIKI/export.json", Open, WikiText),
    ("GET /wikis/{host}/export.json", "/wikis/WIKI/export.json?withheld=true", Operator, WikiText),
    ("GET /wikis/{host}/export.tar.gz", "/wikis/WIKI/export.tar.gz", Open, Nothing),
    ("GET /wikis/{host}/export.tar.gz", "/wikis/WIKI/export.tar.gz?withheld=true", Operator, Nothing),
    ("GET /search", "/search?q=quince", Open, WikiText),
    ("GET /explore", "", Open, WikiName),
    ("GET /api/v1/explore", "", Open, Nothing),
    ("GET /about", "", Open, Nothing),
    ("GET /api", "", Open, Nothing),
    ("GET /links", "/links?site=WIKI", Open, WikiName),
    ("GET /api/v1/links", "/api/v1/links?site=WIKI", Open, Nothing),
    ("GET /api/v1/pages", "/api/v1/pages?site=WIKI", Open, WikiName),
    ("GET /my-wiki", "/my-wiki?site=WIKI", Open, WikiName),
    ("GET /fn/leads", "/fn/leads?typed=WORD", Open, WikiText),
    ("GET /api/v1/search", "/api/v1/search?q=quince", Open, WikiText),
    ("GET /api/v1/pages/{host}/{slug}", "/api/v1/pages/WIKI/friends", Open, WikiText),
    ("GET /api/v1/pages/{host}/{slug}/source", "/api/v1/pages/WIKI/friends/source", Open, WikiText),
    ("GET /api/v1/pages/{host}/{slug}/source", "/api/v1/pages/WIKI/friends/source?earlier=1", Operator, Nothing),
    ("GET /pages/{host}/{slug}", "/pages/WIKI/friends?earlier=1", Operator, Nothing),
    ("GET /sites/{host}/withheld", "/sites/WIKI/withheld", Operator, Nothing),
    ("GET /flags/{host}", "/flags/WIKI", Open, WikiText),
    ("GET /fn/river", "/fn/river?query=site%3DWIKI", Open, WikiText),
    ("GET /fn/details", "/fn/details?number=ITEM", Open, WikiText),
    ("POST /fn/roster-preview", "/fn/roster-preview?text=ROSTER+WIKI/friends", Open, WikiText),
    ("POST /fn/roster-suggestions", "/fn/roster-suggestions?typed=SECRET", Open, WikiText),
    ("POST /fn/roster-suggestions", "/fn/roster-suggestions?members=WIKI", Open, Nothing),
    ("GET /pages/{host}/{slug}/conversation", "/pages/WIKI/album/conversation", Open, WikiText),
    ("GET /report", "/report?roster=all", Open, WikiName),
    ("GET /report.csv", "/report.csv?roster=all", Open, WikiName),
    ("GET /api/v1/report", "/api/v1/report?roster=all", Open, WikiName),
    ("GET /rosters/{slug}/names", "/rosters/all/names", Operator, WikiName),
    ("GET /rosters", "", Open, WikiText),
    ("GET /rosters/{slug}", "/rosters/all", Open, WikiText),
    ("GET /rosters/{slug}/members", "/rosters/all/members", Open, WikiName),
    ("GET /rosters/new", "/rosters/new?roster=WIKI/friends", Open, WikiText),
    ("GET /rosters/new", "/rosters/new?peers=WIKI", Open, WikiName),
    ("GET /rosters/new", "/rosters/new?copies=WIKI/common", Open, WikiText),
    ("GET /rosters/add", "/rosters/add?site=WIKI", Open, WikiName),
    ("GET /rosters/{slug}/versions", "/rosters/all/versions", Operator, Nothing),
    ("GET /unlisted-rosters", "", Operator, Nothing),
    ("GET /rosters/{slug}/edit", "/rosters/all/edit", Operator, WikiText),
    ("GET /sites", "", Dashboard, WikiName),
    ("GET /sites.csv", "", Dashboard, WikiName),
    ("GET /sites/{host}", "/sites/WIKI", Dashboard, WikiName),
    ("GET /sites/{host}", "/sites/CLUB", Dashboard, InstanceTitle),
    ("GET /instances", "", Open, InstanceTitle),
    ("GET /instances.csv", "", Open, InstanceTitle),
    ("GET /instances.json", "", Open, InstanceTitle),
    ("GET /instances/{host}", "/instances/CLUB", Open, InstanceTitle),
    ("GET /is-my-wiki-here", "/is-my-wiki-here?host=WIKI", Open, WikiName),
    ("GET /blocks", "", Operator, Nothing),
    ("GET /dashboard", "", Dashboard, Nothing),
    ("GET /dashboard/live", "", Dashboard, Nothing),
    ("GET /farms", "", Dashboard, Nothing),
    ("GET /farms/{domain}", "/farms/FARM", Dashboard, Nothing),
    ("GET /changes", "", Dashboard, WikiName),
    ("GET /changes", "/changes?site=WIKI", Open, WikiName),
    ("GET /changes.xml", "", Dashboard, WikiName),
    ("GET /changes.xml", "/changes.xml?roster=all", Open, WikiName),
    ("GET /settings", "", Operator, Nothing),
    ("GET /incidents", "", Dashboard, Nothing),
    ("GET /incidents/{id}", "/incidents/1", Dashboard, WikiName),
    ("GET /incidents/{id}/sites.csv", "/incidents/1/sites.csv", Dashboard, WikiName),
    ("GET /login", "", Open, Nothing),
    ("GET /password", "", Operator, Nothing),
    ("GET /assets/{name}", "/assets/none.css", Open, Nothing),
    ("GET /robots.txt", "", Open, Nothing),
    ("GET /favicon.ico", "", Open, Nothing),
    ("GET /allfeeds.opml", "", Open, Nothing),
    ("GET /debug", "", Open, Nothing),
    ("GET /healthz", "", Open, Nothing),
    ("GET /metrics", "", Dashboard, Nothing),
    ("GET /api/v1/status", "", Open, Nothing),
    ("GET /api/v1/river", "/api/v1/river?site=WIKI", Open, WikiText),
    ("GET /api/v1/river/events", "/api/v1/river/events?after=0", Open, WikiText),
    ("GET /api/v1/sites", "", ApiList, InstanceTitle),
    ("GET /api/v1/sites/{host}", "/api/v1/sites/WIKI", Open, WikiName),
    ("GET /api/v1/sites/{host}", "/api/v1/sites/CLUB", Open, InstanceTitle),
    ("GET /api/v1/farms", "", ApiList, Nothing),
    ("GET /api/v1/incidents", "", ApiList, Nothing),
    ("GET /api/v1/rosters", "", Open, WikiName),
    ("GET /api/v1/rosters/{slug}", "/api/v1/rosters/all", Open, WikiName),
    ("FEED", "/WIKI/rss.xml", Open, WikiText),
    ("FEED", "/river.xml", Open, WikiText),
    ("FEED", "/river.xml?digest=daily", Open, Nothing),
    ("FEED", "/river.json", Open, WikiText),
    ("FEED", "/river.js", Open, WikiText),
    ("FEED", "/river.csv", Open, WikiText),
    ("FEED", "/river.opml", Open, WikiName),
    ("FEED", "/activefeeds.opml", Open, WikiName),
    ("FEED", "/WIKI/peers.xml", Open, WikiText),
    ("FEED", "/WIKI/friends/roster.opml", Open, WikiText),
    ("FEED", "/WIKI/friends/roster.json", Open, WikiText),
    ("FEED", "/rosters/all/roster.opml", Open, WikiName),
    ("FEED", "/rosters/all/members.csv", Open, WikiName),
    ("FEED", "/WIKI/friends/members.opml", Open, WikiText),
    ("FEED", "/kept-copy-ITEM.json", Open, WikiText),
    ("FEED", "/all.json", Open, WikiName),
    ("FEED", "/all-river.json", Open, WikiText),
    ("FEED", "/federation-river.json", Open, WikiText),
    ("FEED", "/recent-activity.json", Open, WikiName),
    ("FEED", "/visible-federation.json", Open, Nothing),
    ("FEED", "/system/sitemap.json", Open, Nothing),
    ("GET /favicon.png", "", Open, Nothing),
    ("GET /view/{*lineup}", "/view/federation-river", Open, WikiText),
    ("GET /embed", "", Open, WikiText),
    ("GET /embed", "/embed?site=WIKI", Open, WikiText),
    ("POST /match", "/match?query=quince", Open, WikiName),
    ("POST /match", "/match?find=slugs&query=common", Open, WikiName),
    ("POST /ping", "/ping?url=WIKI", Open, WikiName),
    ("POST /is-my-wiki-here", "/is-my-wiki-here?host=CLUB", Open, Nothing),
    ("POST /logout", "", Open, Nothing),
    ("POST /password", "", Operator, Nothing),
    ("POST /items/{id}/hide", "/items/ITEM/hide", Operator, Nothing),
    ("POST /items/{id}/unhide", "/items/ITEM/unhide", Operator, Nothing),
    ("POST /sites/act", "/sites/act?action=remove&host=WIKI", Operator, WikiName),
    ("POST /farms/{domain}", "/farms/FARM?action=unslow", Operator, Nothing),
    ("POST /sites/add", "", Operator, Nothing),
    ("POST /blocks", "/blocks?pattern=other.example", Operator, Nothing),
    ("POST /blocks/remove", "/blocks/remove?pattern=other.example", Operator, Nothing),
    ("POST /rosters/new", "", Open, Nothing),
    ("POST /rosters/new/reading", "", Open, Nothing),
    ("POST /rosters/{slug}/versions", "/rosters/all/versions?revision=1", Operator, Nothing),
    ("POST /rosters/{slug}/names", "/rosters/all/names", Operator, Nothing),
    ("POST /rosters/{slug}/edit-link", "/rosters/all/edit-link", Operator, Nothing),
    ("POST /rosters/{slug}/listing", "/rosters/all/listing", Operator, Nothing),
    ("POST /unlisted-rosters", "", Operator, Nothing),
    ("POST /rosters/add", "/rosters/add?roster=none&site=WIKI", Operator, Nothing),
    ("POST /rosters/{slug}/edit", "/rosters/all/edit", Operator, Nothing),
    ("POST /rosters/{slug}/delete", "/rosters/all/delete", Operator, Nothing),
    ("POST /rosters/{slug}/restore", "/rosters/all/restore", Operator, Nothing),
    ("POST /dashboard/resume", "", Operator, Nothing),
    ("POST /dashboard/pause", "", Operator, Nothing),
    ("POST /dashboard/test-webhook", "", Operator, Nothing),
    ("POST /dashboard/visibility", "/dashboard/visibility?public=none", Operator, Nothing),
    ("POST /dashboard/drill", "/dashboard/drill?name=none&on=true", Operator, Nothing),
    ("POST /api/v1/sites", "", Operator, Nothing),
    ("POST /api/v1/sites/{host}/check", "/api/v1/sites/CLUB/check", Operator, InstanceTitle),
    ("POST /api/v1/rosters", "", Operator, Nothing),
    ("PUT /api/v1/rosters/{slug}", "/api/v1/rosters/all", Operator, Nothing),
    ("DELETE /api/v1/rosters/{slug}", "/api/v1/rosters/none", Operator, Nothing),
    // With no edit link, and no password set, these refuse everybody alike.
    ("POST /rosters/{slug}/unlock", "/rosters/all/unlock", Open, Nothing),
    ("POST /login", "", Open, Nothing),
];

#[tokio::test]
async fn the_table_has_every_route_and_every_kind_of_feed() {
    let state = Service::start().await.process.state(&assets::ASSETS);
    let served = tributary::routes::routes(&state).list.into_iter();
    let served: BTreeSet<String> =
        served.map(|(method, path)| format!("{method} {path}")).collect();
    let listed = TABLE.iter().map(|row| row.0.to_owned()).filter(|route| route != "FEED");
    assert_eq!(served, listed.collect());

    // A new kind does not compile until it has a number here, and then wants a row.
    let kind = |address| match address {
        Address::Site(_) => 0,
        Address::AllWikis { .. } => 1,
        Address::WikiPage(_) => 2,
        Address::River { format: Format::Rss, .. } => 3,
        Address::River { format: Format::Json, .. } => 4,
        Address::River { format: Format::Jsonp(_), .. } => 5,
        Address::River { format: Format::Csv, .. } => 6,
        Address::River { format: Format::Opml, .. } => 7,
        Address::Digest { .. } => 8,
        Address::Members { is_csv: true, .. } => 9,
        Address::Members { is_csv: false, .. } => 10,
        Address::Sitemap => 11,
        Address::KeptCopy(_) => 12,
    };
    let feeds = TABLE.iter().filter(|row| row.0 == "FEED");
    let kinds = feeds.map(|row| {
        kind(
            Address::parse(&row.1.replace("WIKI", "a.example").replace("ITEM", "1"))
                .unwrap()
                .unwrap(),
        )
    });
    assert_eq!(kinds.collect::<BTreeSet<_>>(), (0..13).collect());
}

/// A wiki and an instance in one state, or with `None` candidates.
struct Subject {
    state: Option<SiteState>,
    wiki: Host,
    club: Host,
    item: i64,
    /// In all that the wiki wrote.
    secret: String,
    title: String,
}

impl Subject {
    async fn new(service: &Service, state: Option<SiteState>) -> Self {
        let (sandbox, name) = (&service.sandbox, state.map_or("candidate", SiteState::as_str));
        let (secret, title) = (format!("secret{name}"), format!("title{name}"));
        let wiki = sandbox.add_wiki(&format!("wiki-{name}"));
        let club = Instance { title: title.clone(), ..Instance::running("mastodon", "4.3.2") };
        let club = sandbox.add_instance(&format!("club-{name}"), club);
        let picture = [b"\x89PNG\r\n\x1a\n", secret.as_bytes()].concat();
        for path in ["/favicon.png", "/plum.png"] {
            sandbox.set_path(&wiki, path, sandbox::Answer::ok("image/png", picture.clone()));
        }
        let story = json!([
            {"type": "paragraph", "id": "p", "text": format!("Kept by {secret}.")},
            {"type": "roster", "id": "r", "text": wiki},
            {"type": "image", "id": "i", "url": "/plum.png"},
        ]);
        // A copy on every wiki, which links to them all.
        let links = SiteState::ALL.iter().map(|state| {
            format!("[http://{}/view/common {secret}]", sandbox.host(&format!("wiki-{state}")))
        });
        let common = json!([{"type": "paragraph", "id": "c", "text": String::from_iter(links)}]);
        sandbox.put_page(
            &wiki,
            "common",
            json!({"title": format!("Common to {secret}"), "story": common}).to_string(),
        );
        sandbox.put_page(
            &wiki,
            "friends",
            json!({"title": format!("Friends of {secret}"), "story": story}).to_string(),
        );
        Self { state, wiki, club, item: 0, secret, title }
    }

    fn was_read(&self) -> bool {
        self.state.is_some_and(|state| state != SiteState::New)
    }

    fn is_withheld(&self) -> bool {
        self.state.is_some_and(SiteState::is_withheld)
    }

    async fn add(&self, service: &Service) {
        let found_by = if self.state.is_some() { FoundBy::Operator } else { FoundBy::Fork };
        let club = NewSite::new(self.club.clone(), SiteKind::Instance, found_by);
        let sites = vec![NewSite::wiki(self.wiki.clone(), found_by), club];
        service.process.store.add_sites(sites, service.now()).await.unwrap();
    }

    fn fill(&self, asked: &str) -> String {
        let asked = asked.replace("WIKI", self.wiki.as_str()).replace("CLUB", self.club.as_str());
        asked
            .replace("FARM", self.wiki.domain())
            .replace("ITEM", &self.item.to_string())
            .replace("PLUM", &protocol::picture::fingerprint("/plum.png"))
            .replace("SECRET", &self.secret[3..])
            .replace("WORD", &self.secret)
    }
}

/// All that can be read is read while it is up. Then each site takes its state, and the crawl is paused.
async fn stage(service: &Service) -> Vec<Subject> {
    let (store, mut subjects) = (&service.process.store, Vec::new());
    for state in SiteState::ALL.iter().copied().map(Some).chain([None]) {
        subjects.push(Subject::new(service, state).await);
    }
    for subject in subjects.iter().filter(|subject| subject.was_read()) {
        subject.add(service).await;
    }
    service.crawl().await;
    let (mut markup, mut affected_sites) = (String::new(), Vec::new());
    for subject in subjects.iter_mut().filter(|subject| subject.was_read()) {
        let caption = format!("A quince from {}.", subject.secret);
        let picture = json!({"type": "image", "url": "/plum.png", "text": caption});
        service.sandbox.add_item(&subject.wiki, "Album", picture, service.now());
        service.after(HOUR).await;
        let own = Filter { sites: Some(vec![subject.wiki.clone()]), ..Filter::default() };
        subject.item = store.river(&own, None, 1).await.unwrap()[0].id;
        markup += &format!("ROSTER {}/friends\n", subject.wiki);
        affected_sites.extend([&subject.wiki, &subject.club].map(|host| format!("(1, '{host}')")));
    }
    let all = json!({"title": "All", "text": markup});
    assert_eq!(service.as_operator(Method::POST, "/api/v1/rosters", all).await.status(), 201);
    let incident = "INSERT INTO incidents (id, kind, started_at, ended_at, grew_at, sites, summary)
                    VALUES (1, 'mass_failure', 0, 1, 0, 10, 'They fell'); INSERT INTO counters VALUES ('incidents', 1)";
    service
        .install
        .execute(&format!(
            "{incident}; INSERT INTO affected_sites VALUES {}",
            affected_sites.join(",")
        ))
        .await;
    let private = subjects.iter().find(|subject| subject.state == Some(SiteState::Private));
    let private = &private.unwrap().wiki;
    service.write(private, "Not in Tributary", "");
    service.after(HOUR).await;
    assert_eq!(store.site(private).await.unwrap().unwrap().health.state, SiteState::Private);
    store.pause_by_hand(service.now()).await.unwrap();
    for subject in &subjects {
        let hosts = [subject.wiki.clone(), subject.club.clone()];
        match subject.state.filter(|_| subject.was_read()) {
            Some(state) => drop(
                store
                    .edit_sites(&hosts, service.now(), |site| site.health.state = state)
                    .await
                    .unwrap(),
            ),
            None => subject.add(service).await,
        }
    }
    service.process.services.status.refresh_census().await;
    subjects
}

/// Of a live stream, what it has ready.
async fn text_of(mut response: Response) -> String {
    let is_stream =
        response.headers().get("content-type").is_some_and(|kind| kind == "text/event-stream");
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.unwrap() {
        bytes.extend(chunk);
        // The removals of the withheld come last.
        if is_stream && String::from_utf8_lossy(&bytes).matches("event: remove").count() >= 6 {
            break;
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

async fn ask_every_route(dashboard_is_public: bool, api_is_public: bool) {
    let service = Service::with(|settings| {
        (settings.service.public_dashboard, settings.service.public_api) =
            (dashboard_is_public, api_is_public);
        settings.crawl.timeout = Duration::from_secs(30);
    })
    .await;
    let (subjects, mut wrong) = (stage(&service).await, Vec::new());
    for (is_operator, &(route, asked, access, tells)) in
        [false, true].into_iter().flat_map(|who| TABLE.iter().map(move |row| (who, row)))
    {
        let (method, path) = route.split_once(' ').unwrap_or(("GET", ""));
        let asked = if asked.is_empty() { path } else { asked };
        let is_let_in = is_operator
            || match access {
                Open => true,
                Dashboard => dashboard_is_public,
                ApiList => dashboard_is_public && api_is_public,
                Operator => false,
            };
        let mut last = (String::new(), 0, false, String::new());
        for subject in &subjects {
            let address = subject.fill(asked);
            if address != last.0 {
                let mut request = service.request(method.parse().unwrap(), &address);
                if method != "GET" {
                    let form = address.split_once('?').unwrap_or_default().1.to_owned();
                    request = request
                        .header("content-type", "application/x-www-form-urlencoded")
                        .body(form);
                }
                let response = if is_operator { request.bearer_auth(TOKEN) } else { request }
                    .send()
                    .await
                    .unwrap();
                let is_marked = response.headers().contains_key("tributary-withheld");
                last = (address, response.status().as_u16(), is_marked, text_of(response).await);
            }
            let (address, status, is_marked, text) = &last;
            let mut check = |holds: bool, what: &str| {
                let who = if is_operator { "the operator" } else { "a visitor" };
                wrong.extend((!holds).then(|| {
                    format!("{method} {address}, as {who}, {status}, {:?}: {what}", subject.state)
                }));
            };
            check(
                (*status == 401) != is_let_in
                    || route == "POST /login"
                    || route.ends_with("/unlock"),
                "the wrong viewer is let in",
            );
            if is_let_in && subject.was_read() && !subject.is_withheld() {
                let told = match tells {
                    Nothing => "",
                    WikiText => &subject.secret,
                    WikiName => subject.wiki.as_str(),
                    InstanceTitle => &subject.title,
                };
                check(*status < 500 && text.contains(told), "it does not tell what it should");
            }
            for other in &subjects {
                let names =
                    |host: &Host| text.contains(host.as_str()) && !address.contains(host.as_str());
                if other.is_withheld() {
                    let may_show = is_operator && *is_marked;
                    check(
                        may_show || !text.contains(&other.secret),
                        "a withheld wiki's text shows",
                    );
                    check(
                        is_operator || !text.contains(&other.title),
                        "a withheld instance's title shows",
                    );
                    check(is_operator || !names(&other.club), "a withheld instance is named");
                    // A roster names the members that its keeper wrote.
                    let is_named = names(&other.wiki) && matches!(access, Dashboard | ApiList);
                    check(
                        is_operator || other.state != Some(SiteState::Private) || !is_named,
                        "a wiki that opted out is listed",
                    );
                    let lists_wikis = [".opml", "recent-activity", "/match"]
                        .iter()
                        .any(|list| address.contains(list));
                    check(
                        !lists_wikis || !names(&other.wiki),
                        "a withheld wiki is on a reading list",
                    );
                }
                // Its own roster page may be read, as any host's.
                let is_a_roster =
                    route.starts_with("GET /rosters") || route.ends_with("roster-suggestions");
                let is_listed = names(&other.club) || names(&other.wiki) && !is_a_roster;
                check(other.state.is_some() || !is_listed, "a candidate is listed");
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn with_the_dashboard_and_the_api_public() {
    ask_every_route(true, true).await;
}

#[tokio::test]
async fn with_the_dashboard_hidden() {
    ask_every_route(false, true).await;
}

#[tokio::test]
async fn with_the_apis_lists_closed() {
    ask_every_route(true, false).await;
}

#[tokio::test]
async fn with_both_hidden() {
    ask_every_route(false, false).await;
}
