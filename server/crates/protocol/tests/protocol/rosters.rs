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
        assert_eq!(merge(&base, &mine, &theirs).outline.markup(), markup(merged));
    }
}

fn merged(edits: [&str; 3]) -> (String, Vec<String>) {
    let [base, mine, theirs] = edits.map(|short| Outline::read(&markup(short)));
    let merged = merge(&base, &mine, &theirs);
    (merged.outline.markup(), merged.lost)
}

#[test]
fn two_moves_or_a_rename_and_an_addition_are_both_kept_whoever_saves_last() {
    for [base, one, other, both] in [
        ["a b c d e", "b c d e a", "a c b d e", "c b d e a"],
        ["A a b / B c", "N b / B c a", "A a b x / B c", "N b x / B c a"],
        ["A a / B c", "N / B c a", "A a x / B c", "N x / B c a"],
    ] {
        for edits in [[base, one, other], [base, other, one]] {
            assert_eq!(merged(edits), (markup(both), vec![]), "{edits:?}");
        }
    }
}

#[test]
fn a_new_category_in_the_place_of_a_deleted_one_does_not_inherit_its_additions() {
    let (both, _) = merged(["A a / B b", "A a / N c", "A a / B b x"]);
    assert!(both.contains("B\nx.example"), "{both}");
}

#[test]
fn a_change_that_cannot_be_kept_is_named() {
    for (edits, result, lost) in [
        (["a b c d e", "c a b d e", "a b d e c"], "c a b d e", "their move of c.example"),
        (["A a", "N a", "M a x"], "N a x", "their renaming of “A” to “M”"),
        (
            ["A a b / B c", "A b / B c", "A b / B c a"],
            "A b / B c",
            "their filing of a.example under “B”",
        ),
        (
            ["A a / B c", "A a", "A a / B c x"],
            "A a / B x",
            "the removal of “B”, which has gained wikis",
        ),
    ] {
        assert_eq!(merged(edits), (markup(result), vec![lost.into()]));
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

type Groups = Vec<(String, Vec<char>)>;

/// Makes one change to `groups`, and returns the wiki that it took up.
fn change(
    groups: &mut Groups,
    (kind, pick, target, place): (u8, usize, usize, usize),
    new: char,
) -> char {
    let wiki = if kind == 0 { new } else { char::from(b'a' + pick as u8) };
    if kind == 1 {
        groups[target].0 = format!("Renamed{new}{target}");
        return new;
    }
    groups.iter_mut().for_each(|(_, wikis)| wikis.retain(|it| *it != wiki));
    let wikis = &mut groups[target].1;
    if kind > 2 || kind == 0 {
        wikis.insert(place.min(wikis.len()), wiki);
    }
    wiki
}

fn as_outline(groups: &Groups) -> Outline {
    let words = groups.iter().flat_map(|(name, wikis)| {
        [name.clone()].into_iter().chain(wikis.iter().map(char::to_string))
    });
    Outline::read(&markup(&Vec::from_iter(words).join(" ")))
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
        let merged = merge(&base, &mine, &theirs).outline;
        for (_, entry) in base.entries().chain(mine.entries()).chain(theirs.entries()) {
            let stays = !base.contains(entry) || mine.contains(entry) && theirs.contains(entry);
            prop_assert_eq!(merged.contains(entry), stays, "{}", entry);
        }
    }

    #[test]
    fn a_change_that_only_one_side_made_is_there_afterwards(changes in prop::array::uniform2((0..6_u8, 0..12_usize, 0..2_usize, 0..7_usize))) {
        let base: Groups = vec![("Red".into(), ('a'..='f').collect()), ("Blue".into(), ('g'..='l').collect())];
        let mut edits = [base.clone(), base.clone()];
        let taken = [0, 1].map(|side| change(&mut edits[side], changes[side], ['x', 'y'][side]));
        let result = merge(&as_outline(&base), &as_outline(&edits[0]), &as_outline(&edits[1]));
        let is_a_clash = taken[0] == taken[1] || changes.map(|it| (it.0, it.2)) == [(1, changes[0].2); 2];
        let place_of = |groups: &Groups, wiki: char| {
            groups.iter().enumerate().find_map(|(group, it)| Some((group, it.1.iter().position(|it| *it == wiki)?)))
        };
        // A step of one place could as well be its neighbour's, which the other side may have moved.
        let is_unclear = (0..2).any(|side| {
            let places = place_of(&base, taken[side]).zip(place_of(&edits[side], taken[side]));
            places.is_some_and(|(was, is)| was.0 == is.0 && was.1.abs_diff(is.1) == 1)
        });
        if !is_a_clash && (!is_unclear || result.lost.is_empty()) {
            prop_assert_eq!(&result.lost, &[""; 0]);
            let groups = result.outline.groups()[1..].iter();
            let merged: Groups = groups.map(|it| (it.category.clone().unwrap(), it.entries.iter().map(|it| it.to_string().remove(0)).collect())).collect();
            prop_assert_eq!(merged.len(), 2);
            for (edit, wiki) in edits.iter().zip(taken) {
                for group in (0..2).filter(|group| edit[*group].0 != base[*group].0) {
                    prop_assert_eq!(&merged[group].0, &edit[group].0);
                }
                if place_of(edit, wiki) != place_of(&base, wiki) {
                    prop_assert_eq!(place_of(&merged, wiki).map(|it| it.0), place_of(edit, wiki).map(|it| it.0));
                    for other in ('a'..='l').filter(|it| !taken.contains(it)) {
                        let precedes = |groups| place_of(groups, wiki) < place_of(groups, other);
                        prop_assert_eq!(precedes(&merged), precedes(edit), "{} and {}", wiki, other);
                    }
                }
            }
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
