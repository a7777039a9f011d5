//! A page and its copies on other wikis.

use std::cmp::Ordering;

use protocol::{Host, Relation, Scheme, Timestamp};

/// Forks of forks are drawn no deeper than this.
const DEEPEST: usize = 8;

#[derive(Clone, Debug)]
pub struct Member {
    pub host: Host,
    pub scheme: Scheme,
    pub updated_at: Timestamp,
    /// The wikis that it came through, in order.
    pub sources: Vec<Host>,
    /// `None` until it has been read in full.
    pub edits: Option<Edits>,
}

/// As [`protocol::lineage::Lineage`] has them.
#[derive(Clone, Debug)]
pub struct Edits {
    pub edition: i64,
    pub trail: Vec<u8>,
}

impl Edits {
    fn holds_the_last_of(&self, other: &Self) -> bool {
        other
            .trail
            .last_chunk::<4>()
            .is_none_or(|last| self.trail.chunks(4).any(|edit| edit == last))
    }
}

/// A member, by its index, with those that were forked from it.
#[derive(Debug, PartialEq)]
pub struct Branch(pub usize, pub Vec<Branch>);

impl Member {
    /// By their edits, and not by the date of a fork. Dates decide only while one is not read in full.
    pub fn relation_to(&self, page: &Self) -> Relation {
        let Some((own, other)) = self.edits.as_ref().zip(page.edits.as_ref()) else {
            return match self.updated_at.cmp(&page.updated_at) {
                Ordering::Greater => Relation::Newer,
                Ordering::Equal => Relation::Same,
                Ordering::Less => Relation::Older,
            };
        };
        match (own.holds_the_last_of(other), other.holds_the_last_of(own)) {
            _ if own.edition == other.edition => Relation::Same,
            (true, false) => Relation::Newer,
            (false, true) => Relation::Older,
            _ => Relation::Diverged,
        }
    }

    /// Whether `other` has edits that this fork lacks. A sibling that went its own way does not count.
    pub fn is_behind(&self, other: &Self) -> bool {
        let is_its_source =
            self.sources.iter().rfind(|source| **source != self.host) == Some(&other.host);
        self.edits.is_some()
            && other.edits.is_some()
            && match other.relation_to(self) {
                Relation::Newer => true,
                Relation::Diverged => is_its_source,
                Relation::Same | Relation::Older => false,
            }
    }

    /// The wikis that it came through on its way here. An author who takes back an improved fork of
    /// their page is still its root.
    pub fn ancestors(&self) -> &[Host] {
        self.sources.split(|source| *source == self.host).next().unwrap_or_default()
    }
}

/// The tree of forks, the oldest first. Each member is in it once, under its nearest known ancestor.
pub fn tree(members: &[Member]) -> Vec<Branch> {
    let index_of = |host: &Host| members.iter().position(|member| member.host == *host);
    let parents: Vec<Option<usize>> =
        members.iter().map(|member| member.ancestors().iter().rev().find_map(index_of)).collect();
    let mut unpositioned: Vec<usize> = (0..members.len()).collect();
    // Journals can name each other in a circle, so after the true roots any member may be one.
    unpositioned.sort_by_key(|&index| (parents[index].is_some(), members[index].updated_at));
    let mut roots = Vec::new();
    while !unpositioned.is_empty() {
        roots.push(grow(unpositioned.remove(0), 1, &parents, &mut unpositioned));
    }
    roots
}

fn grow(
    index: usize,
    depth: usize,
    parents: &[Option<usize>],
    unpositioned: &mut Vec<usize>,
) -> Branch {
    let forks: Vec<usize> = unpositioned
        .extract_if(.., |fork| depth < DEEPEST && parents[*fork] == Some(index))
        .collect();
    Branch(
        index,
        forks.into_iter().map(|fork| grow(fork, depth + 1, parents, unpositioned)).collect(),
    )
}
