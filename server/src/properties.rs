//! Properties of what the server reads from a request, and of the settings it prints.

use std::{io::Read, net::SocketAddr, time::Duration};

use axum::{
    extract::ConnectInfo,
    http::{Extensions, HeaderMap, HeaderValue, header},
};
use futures::executor::block_on;
use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};

use crate::{
    feeds::{Address, Format},
    prepared::Prepared,
    scope::RiverQuery,
    settings::Settings,
    visitor::Visitor,
};

fn query() -> impl Strategy<Value = String> {
    let host = || {
        select(
            &[
                "ann.example",
                "Bo.Example:3000",
                "http://cy.example/view/a",
                "[::1]:8080",
                "é.example",
            ][..],
        )
    };
    let pair = prop_oneof![
        (select(&["site", "peers", "forked_from", "mentions"][..]), host().prop_map(String::from)),
        (Just("roster"), "bees|ann\\.example/friends"),
        (Just("kind"), "created|edited|forked|"),
        (Just("q"), "[a-c &=?#%+./é\"]{0,12}"),
    ];
    vec(pair, 0..4).prop_map(|pairs| {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
    })
}

fn headers(name: header::HeaderName, value: &str) -> HeaderMap {
    HeaderValue::try_from(value).into_iter().map(|value| (name.clone(), value)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rivers_own_address_and_its_feeds_name_the_same_river(typed in query()) {
        let query = RiverQuery::parse(&typed)?;
        prop_assert_eq!(&RiverQuery::parse(&query.query_string())?, &query);
        let feed = Address::parse(&query.river_feed_path())?;
        prop_assert_eq!(feed, Some(Address::River { query: query.into(), format: Format::Rss }));
    }

    #[test]
    fn any_path_is_a_feed_or_none_or_the_clients_mistake(
        path in "(/(river|rosters|roster|rss|peers|ann\\.example|%3A|%ff|\\.\\.|.{0,3})){0,4}\\.(xml|js|json|opml|x)(\\?.{0,9})?",
    ) {
        prop_assert!(Address::parse(&path).err().is_none_or(|failure| failure.status == 400));
    }

    #[test]
    fn nothing_that_a_client_writes_before_its_proxys_entry_changes_who_it_is(forged in "[0-9a-f.:, ]{0,30}", last: u8) {
        let mut extensions = Extensions::new();
        extensions.insert(ConnectInfo(SocketAddr::from(([127, 0, 0, 1], 80))));
        let chain = headers("x-forwarded-for".parse()?, &format!("{forged}, 192.0.2.{last}"));
        prop_assert_eq!(Visitor::identify(&chain, &extensions, &["127.0.0.1/32".parse()?]), Visitor([192, 0, 2, last].into()));
        prop_assert_eq!(Visitor::identify(&chain, &extensions, &[]), Visitor([127, 0, 0, 1].into()));
    }

    #[test]
    fn an_answer_comes_whole_in_an_encoding_that_was_accepted(
        text in "[a-c<é]{0,600}",
        offers in vec((select(&["gzip", "BR", "zstd"][..]), option::of(select(&["0", "0.0", "0.5", "1"][..]))), 0..3),
    ) {
        let spelled = offers.iter().map(|(name, quality)| quality.map_or(name.to_string(), |q| format!("{name}; q={q}")));
        let prepared = Prepared::new(text.clone().into());
        let request = headers(header::ACCEPT_ENCODING, &spelled.collect::<Vec<_>>().join(" , "));
        let (answer, body) = prepared.respond("text/plain", &request).into_parts();
        let sent = block_on(axum::body::to_bytes(body, usize::MAX))?;
        let encoding = answer.headers.get(header::CONTENT_ENCODING).map(HeaderValue::to_str).transpose()?;
        let mut received = String::new();
        match encoding {
            Some("gzip") => flate2::read::GzDecoder::new(&*sent).read_to_string(&mut received),
            Some(_) => brotli::Decompressor::new(&*sent, 4096).read_to_string(&mut received),
            None => (&*sent).read_to_string(&mut received),
        }?;
        prop_assert_eq!(received, text);
        let was_accepted = |used: &str| offers.iter().any(|(name, q)| name.eq_ignore_ascii_case(used) && !matches!(*q, Some("0" | "0.0")));
        prop_assert!(encoding.is_none_or(was_accepted));
        let again = headers(header::IF_NONE_MATCH, &format!("\"other\", {}", answer.headers[header::ETAG].to_str()?));
        prop_assert_eq!(prepared.respond("text/plain", &again).status(), 304);
    }

    #[test]
    fn printed_settings_are_read_back_the_same(title in any::<String>(), millis in 0..10_000_000_000_u64, rate in 0.0..1e6) {
        let mut settings = Settings::default();
        (settings.service.title, settings.crawl.timeout, settings.crawl.background_rate) = (title, Duration::from_millis(millis), rate);
        let read: Settings = toml::from_str(&settings.to_toml())?;
        prop_assert_eq!((read.service.title, read.crawl), (settings.service.title, settings.crawl));
    }
}
