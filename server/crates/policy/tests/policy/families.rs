//! The tree of a page's forks.

use policy::pages::family::{Branch, Member, tree};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protocol::{Scheme, Timestamp};

/// Each wiki by its number, with those that its copy came through.
fn members(sources: &[Vec<usize>]) -> Vec<Member> {
    let host = |number: &usize| format!("wiki-{number}.example").parse().unwrap();
    let member = |(number, sources): (usize, &Vec<usize>)| Member {
        host: host(&number),
        scheme: Scheme::Http,
        updated_at: Timestamp(number as i64),
        sources: sources.iter().map(host).collect(),
        edits: None,
    };
    sources.iter().enumerate().map(member).collect()
}

#[test]
fn an_author_who_forks_their_page_back_is_still_its_root_and_an_unknown_wiki_is_passed_over() {
    let family = members(&[vec![0, 1], vec![0], vec![0, 1, 9]]);
    assert_eq!(tree(&family), [Branch(0, vec![Branch(1, vec![Branch(2, vec![])])])]);
}

fn flatten(branches: &[Branch]) -> Vec<usize> {
    branches
        .iter()
        .flat_map(|Branch(index, forks)| [vec![*index], flatten(forks)].concat())
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_the_journals_claim_each_copy_is_drawn_once(sources in vec(vec(0..20_usize, 0..3), 0..20)) {
        let mut drawn = flatten(&tree(&members(&sources)));
        drawn.sort();
        prop_assert_eq!(drawn, Vec::from_iter(0..sources.len()));
    }
}
