//! Properties of the smaller readers and writers.

use proptest::{collection::vec, prelude::*, sample::Index};
use protocol::{
    Host, HostPattern, Malformed, Slug,
    feeds::{hub, river::Callback},
    import::{SiteList, original},
    listings,
    nodeinfo::{self, WellKnown},
    page::Page,
    picture,
    roster::{self, Line},
    sitemap::Sitemap,
    text::printable,
};
use serde_json::json;

use crate::{host, strategies::*};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "data", "title", "items", "guid", "pubDate", "text", "type", "htmlUrl", "active", "lastRequest", "links", "rel",
    "href", "site", "private", "ann.example", "ann.example/friends", "http://ann.example/seeds.html#5", "/river.html",
    "http://nodeinfo.diaspora.software/ns/schema/2.0", "federated_instances", "linked", "domain", "follower", "host",
];

fn hosts() -> impl Strategy<Value = Vec<Host>> {
    let name = |(number, port): (usize, Option<u16>)| {
        host(&format!(
            "w{number}.example{}",
            port.map(|port| format!(":{port}")).unwrap_or_default()
        ))
    };
    vec(proptest::option::of(1000..u16::MAX), 1..8)
        .prop_map(move |ports| ports.into_iter().enumerate().map(name).collect())
}

fn is_clean(host: &Host) -> bool {
    Host::parse(host.as_str()).as_ref() == Ok(host)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_originals_files_give_only_clean_values(data in json_with(KEYS)) {
        let file = json!({"data": data}).to_string().into_bytes();
        prop_assert!(original::sites(&file).unwrap().iter().flatten().all(|site| is_clean(&site.host)));
        prop_assert!(original::feed(&file).unwrap().is_none_or(|feed| is_clean(&feed.host)));
        prop_assert!(original::rosters(&file).is_ok());
        let list = data.to_string().into_bytes();
        let vanity = original::vanity_hosts(&list).unwrap_or_default();
        prop_assert!(vanity.iter().flatten().all(|vanity| vanity.validate().is_ok()));
        let blocks = original::block_list(&list).unwrap_or_default();
        prop_assert!(blocks.iter().flatten().all(|block| is_clean(block.host())));
    }

    #[test]
    fn listings_of_any_shape_give_only_clean_hosts(document in json_with(KEYS)) {
        let body = document.to_string().into_bytes();
        let mut found = listings::directory(&body).unwrap_or_default().hosts;
        let _may_be_no_list = listings::instance_peers(&body, |host| found.push(host));
        prop_assert!(found.iter().all(is_clean));
        if let Ok(WellKnown::Links(links)) = WellKnown::parse(&body) {
            prop_assert!((1..=4).contains(&links.len()));
        }
        prop_assert!(!nodeinfo::settings_opt_out(&body) || document.to_string().contains("private"));
    }

    #[test]
    fn json_that_is_cut_off_anywhere_is_called_truncated(extra in json_with(KEYS), at: Index) {
        let page = json!({"title": "Seeds", "story": [], "extra": extra}).to_string().into_bytes();
        prop_assert_eq!(Page::parse(&page[..1 + at.index(page.len() - 1)]).err(), Some(Malformed::Truncated));
        let sitemap = json!([{"slug": "seeds", "extra": extra}]).to_string().into_bytes();
        prop_assert_eq!(Sitemap::parse(&sitemap[..1 + at.index(sitemap.len() - 1)]), Err(Malformed::Truncated));
    }

    #[test]
    fn any_bytes_decode_to_printable_text(bytes in vec(any::<u8>(), 0..40)) {
        let text = SiteList::decode(&bytes).unwrap_or_default().0;
        prop_assert_eq!(printable(&text), &*text);
    }

    #[test]
    fn a_list_reads_the_same_in_every_format_and_encoding(hosts in hosts(), end in "\n|\r\n|\r", wide: bool) {
        let each = |line: &dyn Fn(&Host) -> String| hosts.iter().map(|host| line(host) + &end).collect::<String>();
        let outlines = each(&|host| format!(r#"<outline text="A & B" htmlUrl="http://{host}/"/>"#));
        for text in [
            each(&Host::to_string),
            format!("host;note{end}{}", each(&|host| format!("{host};\"é; è\""))),
            format!("<opml><body>{outlines}</body></opml>"),
            json!(hosts).to_string(),
        ] {
            let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            let list = SiteList::parse(&if wide { utf16 } else { text.clone().into_bytes() }).unwrap();
            let listed = |line| if let Line::Sites(hosts, _) = line { hosts } else { Vec::new() };
            let again: Vec<Host> = roster::parse(&list.outline().markup()).into_iter().flat_map(listed).collect();
            prop_assert_eq!(&again, &hosts, "{}", text);
        }
    }

    #[test]
    fn a_block_is_written_as_it_is_read(text in text_of(&["*.", "farm", ".", "example", ":80", ":3000", "É", " "])) {
        if let Ok(block) = text.parse::<HostPattern>() {
            prop_assert_eq!(block.to_string().parse(), Ok(block));
        }
    }

    #[test]
    fn a_titles_slug_is_its_own_slug(title in awkward_text()) {
        if let Some(slug) = Slug::from_title(&title) {
            prop_assert_eq!(Slug::from_title(slug.as_str()), Some(slug));
        }
        prop_assert_eq!(serde_json::from_value::<Slug>(json!(title)).ok(), Slug::parse(&title));
    }

    #[test]
    fn a_callback_can_only_name_a_function(name in text_of(&["on", "River", ".", "$", "_", "1", "(", ";"])) {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._$".contains(c));
        prop_assert!(name.parse::<Callback>().is_err() || is_plain && !name.starts_with(['1', '.']));
    }

    #[test]
    fn a_hubs_refusal_is_the_same_in_xml_and_json(message in awkward_text(), success: bool) {
        let message = printable(&message);
        let escaped = html_escape::encode_double_quoted_attribute(&message);
        let from_xml = hub::refusal(format!(r#"<result success="{success}" msg="{escaped}"/>"#).as_bytes());
        prop_assert_eq!(from_xml.is_none(), success);
        prop_assert_eq!(from_xml, hub::refusal(json!({"success": success, "msg": message}).to_string().as_bytes()));
    }

    #[test]
    fn an_inline_picture_comes_out_whole_and_markup_is_never_one(bytes in vec(any::<u8>(), 0..40)) {
        let encoded = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, &bytes);
        prop_assert_eq!(picture::media_type(&[b"<", &bytes[..]].concat()), None);
        prop_assert_eq!(picture::inline_bytes(&format!("data:image/png;base64,{encoded}")), Some(bytes));
    }
}
