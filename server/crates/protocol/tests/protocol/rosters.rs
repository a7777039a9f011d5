//! Roster markup.

use proptest::prelude::*;
use protocol::{
    Slug,
    roster::{self, Include, Line, MOST_MEMBERS, Member, Members},
};

use crate::{host, strategies::*};

fn sites(text: &str) -> Vec<String> {
    let mut members = Members::default();
    for line in roster::parse(text) {
        if let Line::Sites(hosts, _) = line {
            hosts
                .into_iter()
                .for_each(|host| members.push(Member { host, category: None, via: None }));
        }
    }
    members.into_list().iter().map(|member| member.host.to_string()).collect()
}

#[test]
fn every_kind_of_line_is_read() {
    let text = "Gardeners\nann.farm.example:3000 \n\n192.0.2.7\nROSTER my-wiki.example:3000/old-friends\n\
                REFERENCES bo.example/reading\nROSTER beekeepers";
    let expected = [
        Line::Category("Gardeners".into()),
        Line::Sites(vec![host("ann.farm.example:3000")], None),
        Line::Blank,
        Line::Sites(vec![host("192.0.2.7")], None),
        Line::Include(Include::Roster("my-wiki.example:3000/old-friends".parse().unwrap())),
        Line::Include(Include::References("bo.example/reading".parse().unwrap())),
        Line::Local(Slug::parse("beekeepers").unwrap()),
    ];
    assert_eq!(roster::parse(text), expected);
}

#[test]
fn a_messy_paste_has_the_same_members_as_a_clean_one() {
    let messy = "\u{feff}Ann.Example, http://bo.example/view/bees;\r\n- ann.example\r\"cy.example\"\t\r\n,,";
    assert_eq!(sites(messy), ["ann.example", "bo.example", "cy.example"]);
}

#[test]
fn prose_is_a_category_even_when_it_looks_a_little_like_markup() {
    for text in
        ["Roster of friends", "References", "Friends of ann.example", "Etc.", "Class of 2.0"]
    {
        assert_eq!(Line::parse(text), Line::Category(text.into()));
    }
}

#[test]
fn a_line_that_was_meant_as_markup_says_why_it_is_unusable() {
    for (text, why) in [("ROSTER bo.example", "names no page"), ("bo.example:99999", "port")] {
        assert!(matches!(Line::parse(text), Line::Unusable(said) if said.contains(why)), "{text}");
    }
    let Line::Sites(hosts, Some(why)) = Line::parse("ann.example, bo..example") else { panic!() };
    assert!(hosts == [host("ann.example")] && why.contains("bo..example"));
}

#[test]
fn members_past_the_cap_are_noticed() {
    let mut members = Members::default();
    for number in 0..=MOST_MEMBERS {
        assert!(!members.overflowed);
        members.push(Member {
            host: host(&format!("w{number}.example")),
            category: None,
            via: None,
        });
    }
    assert!(members.overflowed);
    assert_eq!(members.into_list().len(), MOST_MEMBERS);
}

const PIECES: &[&str] = &[
    "ROSTER ",
    "REFERENCES ",
    "ann.example",
    "Bo.example/",
    "bees",
    "http://",
    ":3000",
    "\n",
    "\r\n",
    " ",
    ",",
    "- ",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_has_one_entry_a_line_and_its_includes_read_back(text in text_of(PIECES)) {
        let lines = roster::parse(&text);
        prop_assert_eq!(lines.len(), roster::unix_lines(&text).lines().count());
        for line in &lines {
            if let Line::Include(include) = line {
                prop_assert_eq!(&Line::parse(&include.to_string()), line);
            }
        }
    }
}
