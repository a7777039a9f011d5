//! Names of sites and pages, and dates, as people paste them.

use proptest::prelude::*;
use protocol::{Host, HostPattern, PageName, Slug, Timestamp, text};

use crate::{host, strategies::*};

#[test]
fn a_host_is_found_in_whatever_people_paste() {
    for (pasted, name) in [
        ("Ann.Farm.Example", "ann.farm.example"),
        ("  HTTPS://ann.example/view/welcome-visitors?x=1#top\r\n", "ann.example"),
        ("//ann.example/", "ann.example"),
        ("ann.example.", "ann.example"),
        ("ann.example.:3000", "ann.example:3000"),
        ("ann.example:80", "ann.example"),
        ("https://ann.example:443", "ann.example"),
        ("ann.example/page?from=http://bo.example", "ann.example"),
        ("\u{feff}“ann.example”,", "ann.example"),
        ("<http://ann.example>", "ann.example"),
        ("@ann@social.example", "social.example"),
        ("https://social.example/@ann", "social.example"),
        ("bücher.example", "xn--bcher-kva.example"),
        ("localhost", "localhost"),
        ("192.0.2.7:3000", "192.0.2.7:3000"),
        ("[2001:DB8::1]:3000", "[2001:db8::1]:3000"),
    ] {
        assert_eq!(Host::parse(pasted).map(|host| host.to_string()), Ok(name.into()), "{pasted}");
    }
}

#[test]
fn what_is_no_host_is_refused_with_the_reason() {
    for (pasted, why) in [
        ("", "empty"),
        ("Gardeners", "needs a dot"),
        ("ann example.org", "no spaces"),
        ("ann@mail.example", "@"),
        ("ftp://ann.example", "only http"),
        ("ann.example:70000", "port"),
        ("ann.example:0", "port"),
        ("ann..example", "single dots"),
        ("1.5", "four numbers"),
        ("10:30", "four numbers"),
    ] {
        let error = Host::parse(pasted).unwrap_err().to_string();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn a_farm_is_the_parent_domain_unless_that_is_a_public_suffix() {
    for (name, domain, farm) in [
        ("ann.east.farm.org", "farm.org", "east.farm.org"),
        ("farm.co.uk", "farm.co.uk", "farm.co.uk"),
        ("ann.github.io", "ann.github.io", "ann.github.io"),
        ("ann.farm.localhost:4000", "farm.localhost", "farm.localhost:4000"),
        ("192.0.2.7:3000", "192.0.2.7", "192.0.2.7:3000"),
        ("[2001:db8::1]", "[2001:db8::1]", "[2001:db8::1]"),
    ] {
        assert_eq!((host(name).domain(), host(name).peer_group()), (domain, farm));
    }
}

#[test]
fn a_wildcard_covers_a_domain_and_all_under_it_but_no_lookalike() {
    let matches =
        |pattern: &str, name| pattern.parse::<HostPattern>().unwrap().matches(&host(name));
    assert!(matches("*.Spam.example", "spam.example"));
    assert!(matches("*.spam.example", "a.b.spam.example:3000"));
    assert!(!matches("*.spam.example", "nospam.example"));
    assert!(!matches("spam.example", "a.spam.example"));
    assert!(!matches("spam.example:3000", "spam.example:3001"));
}

#[test]
fn a_slug_is_made_as_the_wiki_makes_it() {
    let slug = |title| Slug::from_title(title).map(|slug| slug.to_string());
    assert_eq!(slug("Pears & \"Quinces\"").unwrap(), "pears--quinces");
    assert_eq!(slug("Crème\tBrûlée").unwrap(), "crme-brle");
    assert_eq!(slug("海 と 山").unwrap(), "--");
    assert_eq!(slug("海"), None);
    assert_eq!(Slug::parse("../owner"), None);
}

#[test]
fn a_page_is_named_by_any_of_its_urls() {
    for pasted in [
        "ann.example/Friends",
        "http://ann.example/friends.html",
        "https://ann.example/friends.json?random=1",
        "http://ann.example/view/welcome-visitors/view/friends/",
        "http://bo.example/view/welcome-visitors/ann.example/friends",
        "ann.example/friends?from=http://bo.example/other",
    ] {
        assert_eq!(pasted.parse::<PageName>().unwrap().to_string(), "ann.example/friends");
    }
    assert!("ann.example".parse::<PageName>().unwrap_err().contains("names no page"));
}

#[test]
fn a_date_is_read_in_every_unambiguous_form() {
    for written in [
        "1700000000000",
        "1700000000",
        "1.7e12",
        "2023-11-14T23:13:20+01:00",
        "Tue, 14 Nov 2023 22:13:20 GMT",
        "2023/11/14 22:13:20 UTC",
    ] {
        assert_eq!(Timestamp::parse(written), Some(Timestamp(1_700_000_000_000)), "{written}");
    }
    for written in ["", "0", "-5", "NaN", "Infinity", "yesterday", "01/02/2024"] {
        assert_eq!(Timestamp::parse(written), None, "{written}");
    }
}

#[test]
fn large_counts_are_grouped_in_thousands() {
    let counted = [1, 999, 4157, 1_234_567].map(|count| text::counted(count, "site"));
    assert_eq!(counted, ["1 site", "999 sites", "4,157 sites", "1,234,567 sites"]);
}

const PIECES: &[&str] = &[
    "http://",
    "a",
    "B",
    "example",
    ".",
    ".",
    "-",
    ":",
    "80",
    "443",
    "3000",
    "/",
    "@",
    "1",
    "[::1]",
    "é",
    "localhost",
];

#[test]
fn what_is_dropped_from_a_name_cannot_make_it_valid() {
    assert!(Host::parse("a.80..").is_err());
    assert!(Host::parse("wiki:443").unwrap_err().to_string().contains("needs a dot"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_name_that_was_read_reads_back_as_itself(pasted in text_of(PIECES)) {
        if let Ok(host) = Host::parse(&pasted) {
            prop_assert_eq!(Host::parse(host.as_str()), Ok(host.clone()));
            prop_assert!(host.name().ends_with(host.domain()));
        }
        if let Ok(page) = pasted.parse::<PageName>() {
            prop_assert_eq!(page.to_string().parse(), Ok(page));
        }
    }

    #[test]
    fn a_time_that_was_written_reads_back_as_itself(millis in 1..=Timestamp::NEVER.0) {
        prop_assert_eq!(Timestamp::parse(&Timestamp(millis).rfc3339()), Some(Timestamp(millis)));
    }

    #[test]
    fn shortened_text_is_a_bounded_start_of_the_whole(whole in awkward_text(), most in 0..20_usize) {
        let short = text::shorten(&whole, most);
        prop_assert!(short.chars().count() <= most + 1);
        prop_assert!(whole.starts_with(short.trim_end_matches('…')));
    }
}

#[test]
fn somebodys_own_machine_is_not_on_the_web() {
    for name in
        ["localhost", "localhost:3000", "192.168.1.9:3000", "[::1]", "laptop.local", "nas:3000"]
    {
        assert!(!host(name).is_on_the_web(), "{name}");
    }
    for name in ["wiki.example.org", "wiki.school.internal", "ann.localhost:3000"] {
        assert!(host(name).is_on_the_web(), "{name}");
        assert_eq!(host(name).is_public(), name == "wiki.example.org");
    }
    for address in ["100.64.0.1", "203.0.113.7", "[::ffff:10.0.0.1]", "[64:ff9b::a00:1]"] {
        assert!(!host(address).is_public() && !host(address).is_on_the_web(), "{address}");
    }
}
