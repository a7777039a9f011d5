//! Every kind of fetch passes the same gate.

use std::sync::atomic::AtomicUsize;

use futures::future::join_all;
use protocol::{Host, SiteState, roster::Include};
use sandbox::{Answer, Instance};
use serde_json::json;

use crate::story::*;

/// What a wiki or an instance is asked for, by the path that tells it from the other kinds.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Sitemap,
    Page,
    Flag,
    Roll,
    Roster,
    PictureOnAPage,
    WellKnown,
    NodeInfo,
    OptOut,
    PeersList,
}

const KINDS: [(Kind, &str); 10] = [
    (Kind::Sitemap, SITEMAP),
    (Kind::Page, "/album.json"),
    (Kind::Flag, "/favicon.png"),
    (Kind::Roll, "/plugin/present/roll"),
    (Kind::Roster, "/friends.json"),
    (Kind::PictureOnAPage, "/plum.png"),
    (Kind::WellKnown, "/.well-known/nodeinfo"),
    (Kind::NodeInfo, "/nodeinfo/2.0"),
    (Kind::OptOut, "/api/statusnet/config.json"),
    (Kind::PeersList, "/api/v1/instance/peers"),
];

/// One site, with a crawler and a web process that both want all that it has.
struct Visited {
    story: Story,
    site: Host,
    /// Each request but those for robots.txt, with its minute.
    log: Vec<(u32, String)>,
    minute: u32,
}

impl Visited {
    async fn new(kind: Kind) -> Self {
        let story = Story::at_defaults().await;
        let site = if matches!(
            kind,
            Kind::WellKnown | Kind::NodeInfo | Kind::OptOut | Kind::PeersList
        ) {
            story.instance("club", Instance::running("friendica", "2024.08")).await
        } else {
            let wiki = story.wiki("orchard").await;
            story.sandbox.edit(&wiki, "Album", "Plums.", START - DAY);
            // No sitemap lists it, so only a roster's reading asks for it.
            let roster =
                json!({"title": "Friends", "story": [{"type": "roster", "id": "r", "text": ""}]});
            story.sandbox.set_path(&wiki, "/friends.json", Answer::json(roster.to_string()));
            wiki
        };
        Self { story, site, log: Vec::new(), minute: 0 }
    }

    /// The web process is a new one each time, and knows only what the database does.
    async fn pass(&mut self, minutes: u32, step: u32) {
        let (story, site) = (&self.story, &self.site);
        for _ in 0..minutes / step {
            self.minute += step;
            story.clock.advance(step * MINUTE);
            let web = story.second_client().await;
            let roster = Include::Roster(format!("{site}/friends").parse().unwrap());
            match self.minute / step % 3 {
                _ if story.site(site).await.kind == protocol::SiteKind::Instance => {}
                1 => drop(web.read_roster(&story.store, &roster, &AtomicUsize::new(0)).await),
                2 => {
                    drop(web.picture(&format!("http://{site}/plum.png"), &Default::default()).await)
                }
                _ => {}
            }
            story.crawl().await;
            let requests = story.sandbox.take_requests().into_iter();
            let own =
                requests.filter(|request| request.host == *site && request.path != "/robots.txt");
            self.log.extend(own.map(|request| (self.minute, request.path)));
        }
    }

    fn first(&self, path: &str) -> Option<usize> {
        self.log.iter().position(|(_, asked)| asked == path)
    }
}

#[tokio::test]
async fn every_kind_of_fetch_obeys_robots_txt() {
    for (kind, path) in KINDS {
        for is_forbidden in [false, true] {
            let mut visited = Visited::new(kind).await;
            let rules =
                format!("User-agent: *\nDisallow: {}", if is_forbidden { path } else { "/other" });
            visited.story.sandbox.set_path(&visited.site, "/robots.txt", Answer::text(rules));
            visited.pass(30, 5).await;
            assert_eq!(visited.first(path).is_none(), is_forbidden, "{kind:?}: {:?}", visited.log);
        }
    }
}

#[tokio::test]
async fn a_retry_after_to_any_kind_of_fetch_holds_every_kind_for_that_long() {
    for (kind, path) in KINDS {
        let mut visited = Visited::new(kind).await;
        visited.story.sandbox.set_path(&visited.site, path, Answer::retry_after(503, HOUR));
        visited.pass(100, 5).await;
        let refused = visited.first(path).unwrap_or_else(|| panic!("{kind:?} was never asked"));
        let (at, next) = (visited.log[refused].0, visited.log.get(refused + 1));
        assert!(next.is_some_and(|(next, _)| *next >= at + 60), "{kind:?}: {:?}", visited.log);
    }
}

#[tokio::test]
async fn a_crawl_delay_parts_any_two_requests_and_every_kind_still_gets_its_turn() {
    for (kind, kinds) in [(Kind::Sitemap, &KINDS[..6]), (Kind::WellKnown, &KINDS[6..])] {
        let mut visited = Visited::new(kind).await;
        let rules = Answer::text("User-agent: *\nCrawl-delay: 100");
        visited.story.sandbox.set_path(&visited.site, "/robots.txt", rules);
        // A sleeping wiki, whose checks leave turns to the rest.
        visited.story.clock.advance(400 * DAY);
        visited.pass(60, 1).await;
        let log = &visited.log;
        assert!(log.windows(2).all(|pair| pair[1].0 >= pair[0].0 + 2), "{log:?}");
        for (kind, path) in kinds {
            assert!(visited.first(path).is_some(), "{kind:?}: {log:?}");
        }
        assert_eq!(visited.story.site(&visited.site).await.health.state, SiteState::Up);
    }
}

#[tokio::test]
async fn a_short_crawl_delay_is_waited_out_within_one_check() {
    let story = Story::at_defaults().await;
    let club = story.instance("club", Instance::running("mastodon", "4.3.2")).await;
    story.sandbox.set_path(&club, "/robots.txt", Answer::text("User-agent: *\nCrawl-delay: 0.3"));
    story.crawl().await;

    let requests = story.sandbox.take_requests();
    let at = |path: &str| requests.iter().find(|request| request.path == path).unwrap().at;
    assert!(at("/nodeinfo/2.0") - at("/.well-known/nodeinfo") >= SECOND * 3 / 10);
    assert_eq!(story.site(&club).await.health.state, SiteState::Up);
}

#[tokio::test]
async fn requests_that_are_already_in_line_obey_a_retry_after_to_the_first() {
    let story = Story::with(|settings, _| settings.crawl.per_domain = 1).await;
    let wiki = story.unknown_wiki("orchard");
    story.sandbox.set_path(&wiki, "/plum.png", Answer::retry_after(429, HOUR));
    let url = format!("http://{wiki}/plum.png");
    join_all((0..6).map(|_| story.client.get(&url, 1000))).await;
    assert_eq!(story.asked_of(&wiki), ["/robots.txt", "/plum.png"]);
}

#[tokio::test]
async fn no_redirect_leads_to_a_blocked_host() {
    let story = Story::at_defaults().await;
    let (front, spam) = (story.wiki("front").await, story.unknown_wiki("spam"));
    let onward = Answer::redirect(&format!("http://{spam}{SITEMAP}")).with_status(302);
    story.sandbox.set_path(&front, SITEMAP, onward);
    let blocks = [spam.as_str().parse().unwrap()];
    story.store.apply_block_settings(&blocks, story.now()).await.unwrap();
    story.crawl().await;
    assert_eq!(story.asked_of(&spam), [""; 0]);
    assert_says(&story.error(&front).await, "is blocked here");
}

#[tokio::test]
async fn two_domains_whose_robots_txt_lead_to_each_other_are_both_served() {
    let story = Story::with(|settings, _| {
        (settings.crawl.per_domain, settings.crawl.timeout) = (1, 2 * SECOND)
    })
    .await;
    let wikis = ["north", "south"].map(|name| story.unknown_wiki(name));
    for (wiki, other) in wikis.iter().zip(wikis.iter().rev()) {
        let onward = Answer::redirect(&format!("http://{other}/rules.txt"));
        story.sandbox.set_path(wiki, "/robots.txt", onward);
    }
    let urls = wikis.map(|wiki| format!("http://{wiki}/welcome.json"));
    let fetches = join_all(urls.iter().map(|url| story.client.get(url, 10_000)));
    let clock = async {
        loop {
            tokio::time::sleep(SECOND / 100).await;
            story.clock.advance(SECOND);
        }
    };
    tokio::select! {
        fetched = tokio::time::timeout(MINUTE, fetches) => assert!(fetched.unwrap().iter().all(Result::is_ok)),
        () = clock => {}
    }
}
