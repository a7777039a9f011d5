//! Editors at work: a few edits to one page, then on to another.

use std::{cmp::Reverse, time::Duration};

use protocol::{Host, Timestamp};
use rand::RngExt;

use super::{author::Author, subject::Subject};
use crate::{
    handle::Sandbox,
    world::{World, page::Page, wiki::slug_of},
};

/// How many wikis are edited. Edits stay on a few, as real ones do, so the crawler checks those
/// often.
const BUSY_WIKIS: usize = 8;

struct Burst {
    host: Host,
    subject: &'static Subject,
    slug: String,
    edits_left: usize,
}

impl Sandbox {
    /// Edits, starts or forks a page `every` so often, for ever. Only the wikis of
    /// [`Self::populate`] are touched: those from a folder stay as they are.
    pub async fn keep_editing(&self, every: Duration) {
        let mut author = Author::new(Timestamp::now().0.unsigned_abs());
        let mut burst = None;
        loop {
            tokio::time::sleep(every).await;
            let (world, now) = (&mut *self.world.lock(), Timestamp::now());
            burst = match burst {
                Some(burst @ Burst { edits_left: 1.., .. }) => burst.go_on(world, &mut author, now),
                _ => Burst::begin(world, &mut author, now),
            };
        }
    }
}

impl Burst {
    fn begin(world: &mut World, author: &mut Author, now: Timestamp) -> Option<Self> {
        let busy = busy_wikis(world)?;
        let (host, subject) = author.pick(&busy).clone();
        let (neighbour, _) = author.pick(&busy);
        let edits_left = author.rng.random_range(0..3);
        let page = match author.rng.random_range(0..10) {
            0..3 => {
                let wiki = world.wiki(&host);
                let mut drafts = (0..).map(|number| author.write(subject, number, now));
                drafts.find(|page| wiki.body(&slug_of(&page.title)).is_none())?
            }
            3..5 if *neighbour != host => {
                let page = any_page(world, neighbour, author)?;
                // Forking over a page of the same date would leave the sitemap as it was.
                if world.wiki(&host).body(&slug_of(&page.title)).is_none() {
                    world.wiki(&host).save(page.forked(neighbour, now));
                }
                return None;
            }
            _ => {
                let mut page = any_page(world, &host, author)?;
                author.revise(&mut page, subject, now);
                page
            }
        };
        let slug = slug_of(&page.title);
        world.wiki(&host).save(page);
        Some(Self { host, subject, slug, edits_left })
    }

    fn go_on(self, world: &mut World, author: &mut Author, now: Timestamp) -> Option<Self> {
        let wiki = world.wiki(&self.host);
        let mut page = wiki.page(&self.slug)?;
        author.revise(&mut page, self.subject, now);
        wiki.save(page);
        Some(Self { edits_left: self.edits_left - 1, ..self })
    }
}

fn busy_wikis(world: &World) -> Option<Vec<(Host, &'static Subject)>> {
    let mut wikis: Vec<_> =
        world.wikis.iter().filter(|(_, wiki)| wiki.edited_at > Timestamp::UNDATED).collect();
    wikis.sort_by_key(|(_, wiki)| Reverse(wiki.edited_at));
    let named = wikis.into_iter().filter_map(|(host, _)| Some((host.clone(), Subject::of(host)?)));
    Some(named.take(BUSY_WIKIS).collect::<Vec<_>>()).filter(|busy| !busy.is_empty())
}

/// Picks one of the wiki's own pages on its subject, which is not a fork, the welcome page or a
/// roster.
fn any_page(world: &World, host: &Host, author: &mut Author) -> Option<Page> {
    let wiki = world.wikis.get(host)?;
    let start = author.rng.random_range(0..wiki.page_count().max(1));
    let slugs = wiki.slugs().skip(start).chain(wiki.slugs().take(start));
    let is_roster = |page: &Page| page.story.iter().any(|item| item["type"] == "roster");
    slugs
        .filter(|slug| *slug != "welcome-visitors")
        .filter_map(|slug| wiki.page(slug))
        .find(|page| !page.is_fork() && !is_roster(page))
}
