//! Roster markup.

use proptest::prelude::*;
use protocol::{
    Slug,
    import::SiteList,
    roster::{
        self, Include, Line, MOST_MEMBERS, Member, Members, Outline, category_line, category_name,
        filing, merge,
    },
};

use crate::{host, strategies::*};

fn sites(text: &str) -> Vec<String> {
    let mut members = Members::default();
    for line in roster::parse(text) {
        if let Line::Sites(hosts, _) = line {
            hosts.into_iter().for_each(|host| members.push(Member::new(host, None, None)));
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
        members.push(Member::new(host(&format!("w{number}.example")), None, None));
    }
    assert!(members.overflowed);
    assert_eq!(members.into_list().len(), MOST_MEMBERS);
}

/// Short for markup: a letter is a site, `/` a blank line, and any other word a name.
fn markup(short: &str) -> String {
    let line = |word: &str| match word {
        "/" => String::new(),
        _ if word.len() == 1 && word != word.to_uppercase() => format!("{word}.example"),
        _ => word.into(),
    };
    Vec::from_iter(short.split(' ').map(line)).join("\n")
}

#[test]
fn a_wikis_name_labels_its_whole_block() {
    for (written, meant) in [
        ("A a b / B c", "A a b / B c"),
        ("a b A / c B", "A a b / B c"),
        ("a A b / c B d", "A a b / B c d"),
        ("a / A b / c", "a / A b c"),
        ("A / a / / b / B / c", "A a b / B c"),
        ("A a B b c C d", "A a / B b c / C d"),
        ("a A b c B / d", "A a / B b c d"),
        ("A a / b B c C d", "A a b / B c / C d"),
    ] {
        let list = SiteList::parse(markup(written).as_bytes()).unwrap();
        assert_eq!(list.outline().markup(), markup(meant), "{written}");
    }
}

#[test]
fn a_local_name_labels_what_follows_and_is_written_so_for_a_wiki() {
    let outline = Outline::read(&markup("a A b / c B d a"));
    assert_eq!(filing::for_a_wiki(&outline), markup("a / A b c / B d"));
}

#[test]
fn a_wiki_is_given_no_html_and_no_site_that_it_would_take_for_a_name() {
    let outline =
        Outline::read("Bees <img src=x>\n[::1]:3000\nmy_wiki.example\nann.example\nbad..name");
    assert_eq!(filing::for_a_wiki(&outline), "Bees &lt;img src=x>\nann.example");
}

#[test]
fn brackets_keep_a_name_a_name_and_mean_nothing_around_a_plain_one() {
    for (line, name) in
        [("[Node.js]", "Node.js"), ("[REFERENCES]", "REFERENCES"), ("[Old]", "[Old]")]
    {
        assert_eq!(Line::parse(line), Line::Category(name.into()));
        assert_eq!(category_line(name), line);
    }
    assert_eq!(Line::parse("[::1]"), Line::Sites(vec![host("[::1]")], None));
}

#[test]
fn two_edits_both_keep_their_changes() {
    for (mine, theirs, merged) in [
        ("a x / A b c / B d", "a / A b c y / B d", "a x / A b c y / B d"),
        ("A b c / B d", "a / A b / B d", "A b / B d"),
        ("a / A c b / B d", "a / A b c / B d y", "a / A c b / B d y"),
        ("a / A c / B d b", "A a b c / B d", "A a c / B d b"),
        ("a / N b c / B d", "a / A b y c / B d", "a / N b y c / B d"),
        ("a / B d / A b c", "a / A c b / B d", "a / B d / A c b"),
        ("a / A b c", "a / A b c / B d y", "a / A b c / B y"),
        ("a / A b c / B d / C x", "a / A b c / B d x", "a / A b c / B d / C x"),
    ] {
        let [base, mine, theirs] =
            ["a / A b c / B d", mine, theirs].map(|short| Outline::read(&markup(short)));
        assert_eq!(merge(&base, &mine, &theirs).markup(), markup(merged));
    }
}

#[test]
fn a_title_in_any_script_gives_a_readable_address() {
    for (title, slug) in [
        ("Café Zürich", "cafe-zurich"),
        ("にわ の なかま", "niwa-no-nakama"),
        ("Друзья сада", "druzia-sada"),
        ("Ann’s R&D, 2027!", "anns-rd-2027"),
        ("One two three four five six", "one-two-three-four"),
    ] {
        assert_eq!(Slug::spelled_from(title, 20).unwrap().as_str(), slug);
    }
}

fn outline() -> impl Strategy<Value = Outline> {
    prop::collection::vec("[a-h]|[A-C]", 0..10)
        .prop_map(|words| Outline::read(&markup(&words.join(" "))))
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
    "[",
    "]",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_name_reads_back_from_its_line(text in text_of(PIECES)) {
        if let Some(name) = category_name(&text) {
            prop_assert_eq!(roster::parse(&category_line(&name)), [Line::Category(name)]);
        }
    }

    #[test]
    fn rewriting_markup_keeps_its_meaning(text in text_of(PIECES)) {
        let outline = Outline::read(&text);
        prop_assert_eq!(Outline::read(&outline.markup()), outline);
    }

    #[test]
    fn a_merge_has_what_either_added_and_lacks_what_either_removed(base in outline(), mine in outline(), theirs in outline()) {
        let merged = merge(&base, &mine, &theirs);
        for (_, entry) in base.entries().chain(mine.entries()).chain(theirs.entries()) {
            let stays = !base.contains(entry) || mine.contains(entry) && theirs.contains(entry);
            prop_assert_eq!(merged.contains(entry), stays, "{}", entry);
        }
    }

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
