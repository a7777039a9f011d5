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
    /// The wikis that this copy was forked through, in order.
    pub sources: Vec<Host>,
    /// This copy's edits, or `None` until it has been fetched in full.
    pub edits: Option<Edits>,
}

/// A page's edition and edit trail, as defined by [`protocol::lineage::Lineage`].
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

/// A member's index, and the branches that were forked from it.
#[derive(Debug, PartialEq)]
pub struct Branch(pub usize, pub Vec<Branch>);

impl Member {
    /// Compares this copy with `page` by their edits, and not by the date of a fork. Dates decide
    /// only while one of them has not been fetched in full.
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
        self.edits.is_some()
            && other.edits.is_some()
            && match other.relation_to(self) {
                Relation::Newer => true,
                Relation::Diverged => self.sources.contains(&other.host),
                Relation::Same | Relation::Older => false,
            }
    }

    /// Whether `other` was forked from this copy, and has edits that this one lacks.
    pub fn is_improved_by(&self, other: &Self) -> bool {
        self.edits.is_some()
            && other.edits.is_some()
            && other.sources.contains(&self.host)
            && matches!(other.relation_to(self), Relation::Newer | Relation::Diverged)
    }

    /// Returns the wikis that this copy came through before it first reached its own. An author who
    /// takes back an improved fork of their page is therefore still its root.
    pub fn ancestors(&self) -> &[Host] {
        self.sources.split(|source| *source == self.host).next().unwrap_or_default()
    }
}

/// The tree of forks, the oldest first. Each member is in it once, under its nearest known ancestor.
pub fn tree(members: &[Member]) -> Vec<Branch> {
    let index_of = |host: &Host| members.iter().position(|member| member.host == *host);
    let parents: Vec<Option<usize>> =
        members.iter().map(|member| member.ancestors().iter().rev().find_map(index_of)).collect();
    let mut remaining: Vec<usize> = (0..members.len()).collect();
    // Journals can name each other in a cycle, so after the true roots any member may become a
    // root.
    remaining.sort_by_key(|&index| (parents[index].is_some(), members[index].updated_at));
    let mut roots = Vec::new();
    while !remaining.is_empty() {
        roots.push(grow(remaining.remove(0), 1, &parents, &mut remaining));
    }
    roots
}

fn grow(
    index: usize,
    depth: usize,
    parents: &[Option<usize>],
    remaining: &mut Vec<usize>,
) -> Branch {
    let forks: Vec<usize> =
        remaining.extract_if(.., |fork| depth < DEEPEST && parents[*fork] == Some(index)).collect();
    Branch(index, forks.into_iter().map(|fork| grow(fork, depth + 1, parents, remaining)).collect())
}
