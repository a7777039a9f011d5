//! A small fediverse from one seed.

use protocol::Host;
use rand::RngExt;

use super::{author::Author, populate::numbered, subject::SUBJECTS};
use crate::{
    handle::Sandbox,
    world::instance::{DOOMED_RELEASE, Instance},
};

/// Software and version, the word for such a site, and the most users that one has.
/// Instances take these in turn, so a row that repeats is more common.
const KINDS: [(&str, &str, &str, f64); 12] = [
    ("mastodon", "4.3.2", "social", 40_000.0),
    ("wordpress", DOOMED_RELEASE, "blog", 4.0),
    ("lemmy", "0.19.8", "forum", 9_000.0),
    ("wordpress", "6.7.1", "journal", 4.0),
    ("mastodon", "4.2.14", "club", 3_000.0),
    ("wordpress", DOOMED_RELEASE, "diary", 4.0),
    ("peertube", "7.0.1", "video", 1_500.0),
    ("mastodon", "4.3.2", "town", 8_000.0),
    ("gotosocial", "0.17.3", "corner", 12.0),
    ("wordpress", DOOMED_RELEASE, "notes", 4.0),
    ("pixelfed", "0.12.4", "photos", 5_000.0),
    ("misskey", "2024.11.0", "cafe", 2_000.0),
];
const PEERS_EACH: usize = 8;

impl Sandbox {
    /// Makes instances, each on a domain of its own, that list one another as peers. A quarter run
    /// [`DOOMED_RELEASE`].
    pub fn populate_instances(&self, count: usize, seed: u64) -> Vec<Host> {
        let mut author = Author::new(seed);
        let themes: Vec<_> = SUBJECTS.iter().flat_map(|subject| &subject.names).collect();
        let parts = |index: usize| {
            let (kind, turn) = (index % KINDS.len(), index / KINDS.len());
            (themes[(turn + 7 * kind) % themes.len()], KINDS[kind], turn / themes.len())
        };
        let name = |index| {
            let (theme, (_, _, word, _), round) = parts(index);
            numbered(&format!("{theme}-{word}"), round)
        };
        let hosts: Vec<_> = (0..count).map(|index| self.host(&name(index))).collect();
        for index in 0..count {
            let (theme, (software, version, word, most_users), _) = parts(index);
            let users = most_users.powf(author.rng.random()) as i64;
            let instance = Instance {
                title: format!("The {theme} {word}"),
                open_registrations: users > 20 && author.rng.random_bool(0.6),
                users,
                posts: users * author.rng.random_range(10..300),
                peers: (0..PEERS_EACH).map(|_| author.pick(&hosts).clone()).collect(),
                ..Instance::running(software, version)
            };
            self.add_instance(&name(index), instance);
        }
        hosts
    }
}
