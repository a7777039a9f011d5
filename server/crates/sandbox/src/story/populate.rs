//! A whole federation from one seed: farms and lone wikis, lively, asleep, slow and dead.

use std::{collections::HashSet, time::Duration};

use protocol::{Host, Timestamp};
use rand::RngExt;
use serde_json::json;

use super::{
    author::{self, Author},
    subject::{SUBJECTS, Subject},
};
use crate::{
    handle::Sandbox,
    world::{
        behaviour::Behaviour,
        page::{Page, paragraph},
        wiki::Wiki,
    },
};

const FARMS: [&str; 6] = ["village", "workshop", "harbour", "college", "uplands", "market"];
/// The average number of wikis on a domain, as in the real federation.
const WIKIS_PER_DOMAIN: usize = 12;
const SLOW_ANSWER: Duration = Duration::from_millis(600);
/// However small the federation, this many wikis were edited in the last hours.
const LIVELY: usize = 8;

const MINUTE: f64 = 60.0;
pub(super) const DAY: f64 = 86_400.0;
pub(super) const YEAR: f64 = 365.0 * DAY;

/// A living wiki whose pages are still being generated.
struct Draft {
    host: Host,
    subject: &'static Subject,
    wiki: Wiki,
    /// The age of its newest page, in seconds.
    quiet_for: f64,
}

impl Sandbox {
    /// Makes `wikis` wikis and lists them in the directory. A few are slow and a few dead; those
    /// that answer hold `pages` pages between them.
    pub fn populate(&self, wikis: usize, pages: usize, seed: u64, now: Timestamp) -> Vec<Host> {
        let mut author = Author::new(seed);
        let hosts = self.name_wikis(wikis, &mut author);
        let mut drafts = Vec::new();
        for (index, host) in hosts.iter().enumerate() {
            self.list_in_directory(host);
            match index % 40 {
                13 => self.set_site(host, Behaviour::HangUp),
                22 => self.set_site(host, Behaviour::Parked),
                remainder => {
                    if remainder == 17 {
                        self.set_site(host, Behaviour::Slow(SLOW_ANSWER));
                    }
                    drafts.push(Draft::new(host, index, &mut author));
                }
            }
        }
        for number in 0..if drafts.is_empty() { 0 } else { pages } {
            // Every wiki gets a few pages, and then the early ones get most.
            let wiki_index = if number < 3 * drafts.len() {
                number % drafts.len()
            } else {
                (author.rng.random::<f64>().powf(1.5) * drafts.len() as f64) as usize
            };
            let page = next_page(&drafts, wiki_index, &mut author, now);
            drafts[wiki_index].wiki.save(page);
        }
        self.world.lock().wikis.extend(drafts.into_iter().map(|draft| (draft.host, draft.wiki)));
        hosts
    }

    pub(super) fn name_wikis(&self, count: usize, author: &mut Author) -> Vec<Host> {
        let farms = (count / WIKIS_PER_DOMAIN).max(3);
        let mut taken = HashSet::new();
        let name_one = |index: usize| {
            let names = &SUBJECTS[index % SUBJECTS.len()].names;
            let name = names[index / SUBJECTS.len() % names.len()];
            let farm = (author.rng.random::<f64>().powf(1.6) * farms as f64) as usize;
            let farm = numbered(FARMS[farm % FARMS.len()], farm / FARMS.len());
            let stands_alone = index % 5 == 1 && index < 5 * farms + 20;
            let mut choices = (0..).map(|round| match numbered(name, round) {
                name if stands_alone => name,
                name => format!("{name}.{farm}"),
            });
            self.host(&choices.find(|name| taken.insert(name.clone())).unwrap_or_default())
        };
        (0..count).map(name_one).collect()
    }
}

pub(super) fn numbered(name: &str, round: usize) -> String {
    if round == 0 { name.to_owned() } else { format!("{name}-{}", round + 1) }
}

impl Draft {
    fn new(host: &Host, index: usize, author: &mut Author) -> Self {
        let quiet_for = match index {
            ..LIVELY => between(author, 2.0 * MINUTE, 90.0 * MINUTE),
            _ if index < 3 * LIVELY || index.is_multiple_of(12) => {
                between(author, 0.1 * DAY, 6.0 * DAY)
            }
            _ => between(author, 10.0 * DAY, 5.0 * YEAR),
        };
        let subject = &SUBJECTS[index % SUBJECTS.len()];
        Self { host: host.clone(), subject, wiki: Wiki::default(), quiet_for }
    }
}

/// Returns a random number spread evenly over the orders of magnitude, as the ages of real pages
/// are.
pub(super) fn between(author: &mut Author, least: f64, most: f64) -> f64 {
    author.rng.random_range(least.ln()..most.ln()).exp()
}

fn next_page(drafts: &[Draft], wiki_index: usize, author: &mut Author, now: Timestamp) -> Page {
    let Draft { subject, wiki, quiet_for, .. } = &drafts[wiki_index];
    let ago = |seconds: f64| now - Duration::from_secs_f64(seconds);
    let at = ago(between(author, *quiet_for, 8.0 * YEAR));
    // Wikis on one subject begin at different topics.
    let number = wiki.page_count() + wiki_index / SUBJECTS.len() * 2 % subject.topics.len();
    match wiki.page_count() {
        0 => return author.write(subject, number, ago(*quiet_for)),
        1 => return author::welcome(subject, ago(between(author, 5.0 * YEAR, 8.0 * YEAR))),
        2 if wiki_index < 2 => return roster(drafts, wiki_index, at),
        _ => {}
    }
    let neighbour = author.pick(drafts);
    let slugs: Vec<_> = neighbour.wiki.slugs().collect();
    let borrowed = (!slugs.is_empty() && author.rng.random_bool(0.25))
        .then(|| *author.pick(&slugs))
        // Pages on the wiki's own subject are skipped, as they could take a title that it has yet
        // to write.
        .filter(|slug| !std::ptr::eq(neighbour.subject, *subject) && wiki.body(slug).is_none())
        .and_then(|slug| neighbour.wiki.page(slug));
    match borrowed {
        Some(page) if page.last_date() < at && !page.is_fork() && author.rng.random_bool(0.8) => {
            page.forked(&neighbour.host, at)
        }
        borrowed => {
            let mut page = author.write(subject, number, at);
            if let Some(other) = borrowed {
                page.add(author::reference(&neighbour.host, &other), at);
            }
            page
        }
    }
}

/// Makes a roster page. The first wiki lists its neighbours, and the second includes that list in
/// its own.
fn roster(drafts: &[Draft], wiki_index: usize, at: Timestamp) -> Page {
    let hosts = drafts.iter().skip(wiki_index * 6).take(6).map(|draft| draft.host.as_str());
    let hosts = hosts.collect::<Vec<_>>().join("\n");
    let (title, text) = match wiki_index {
        0 => ("Our Neighbours", format!("Close by\n\n{hosts}")),
        _ => {
            let included = format!("ROSTER {}/our-neighbours", drafts[0].host);
            ("Wikis We Read", format!("Further afield\n\n{hosts}\n\n{included}"))
        }
    };
    let mut page = Page::create(title, at);
    page.add(paragraph("These are the wikis whose changes we follow."), at);
    page.add(json!({"type": "roster", "text": text}), at);
    page
}
