//! How soon a ping brings a check. Anybody can send a ping, so a wiki's pings are trusted only as
//! far as checks confirm them.

use protocol::{Slug, Timestamp};

use crate::{
    rules::politeness::check_sooner,
    settings::Wikis,
    site::{Pings, Site},
};

/// The most slugs that are remembered from the pings since the last check.
const MOST_SLUGS: usize = 10;

/// Whether a wiki pings us when it is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pinging {
    Never,
    /// Pings have come, but no check has confirmed one.
    Unproven,
    Yes,
    /// The wiki's last edit came without a ping.
    NoLonger,
}

impl Pings {
    fn is_doubted(&self) -> bool {
        self.false_pings > 0
    }

    fn slugs(&self) -> impl Iterator<Item = &str> {
        self.pinged_slugs.iter().flat_map(|slugs| slugs.split_whitespace())
    }

    /// Returns the pages named by pings that a check should fetch, the latest first. Saving a page
    /// rewrites the sitemap, unless the save was the last of a burst, so an unchanged sitemap
    /// allows only one page. No page is fetched after a false ping, which is one that found no
    /// change.
    pub fn pages_to_fetch(&self, is_sitemap_rewritten: bool) -> Vec<Slug> {
        let most = match (self.is_doubted(), is_sitemap_rewritten) {
            (true, _) => 0,
            (_, false) => 1,
            (_, true) => MOST_SLUGS,
        };
        let slugs: Vec<Slug> = self.slugs().filter_map(Slug::parse).collect();
        slugs.into_iter().rev().take(most).collect()
    }
}

/// Whether the upcoming check already covers this ping, so that nothing needs to be stored.
pub fn is_covered(site: &Site, slugs: &[Slug], wikis: &Wikis, now: Timestamp) -> bool {
    let pings = &site.schedule.pings;
    let is_named = |slug: &Slug| pings.slugs().any(|named| named == slug.as_str());
    pings.pinged_slugs.is_some()
        && (now.0 + 1..=(now + wikis.fastest).0).contains(&site.schedule.next_check_at.0)
        && slugs.iter().all(is_named)
}

/// Records a ping and the pages that it names, and moves the wiki's next check forward.
pub fn hear(site: &mut Site, slugs: &[Slug], wikis: &Wikis, now: Timestamp) {
    let pings = &mut site.schedule.pings;
    // The distrust after a false ping and the allowance after a change both expire, in one minute
    // at the default settings.
    let is_over = |at: Option<Timestamp>| at.is_none_or(|at| now.since(at) > wikis.active);
    let last = if pings.is_doubted() { pings.pinged_at } else { site.facts.changed_at };
    if is_over(last) {
        pings.false_pings = 0;
    }
    pings.pinged_at = Some(now);
    let mut named: Vec<&str> = pings.slugs().collect();
    for slug in slugs.iter().take(MOST_SLUGS).map(Slug::as_str) {
        named.retain(|earlier| *earlier != slug);
        named.push(slug);
    }
    pings.pinged_slugs = Some(named[named.len().saturating_sub(MOST_SLUGS)..].join(" "));
    bring_forward(site, wikis, now);
}

/// Records whether a check confirmed the pings before it. Call this after the next check is
/// planned. `answered` holds the pings as they were when this check began.
pub fn settle(site: &mut Site, answered: &Pings, has_changed: bool, wikis: &Wikis, now: Timestamp) {
    // After a failed check, the pings stay pending for the next one.
    if site.health.troubled_since.is_some() {
        return;
    }
    let pings = &mut site.schedule.pings;
    let was_pinged = answered.pinged_slugs.is_some();
    if has_changed {
        // The first ping after a change is not counted as false, because it may refer to that
        // change.
        pings.false_pings = -1;
        pings.ping_proved_at = was_pinged.then_some(now).or(pings.ping_proved_at);
    } else if was_pinged {
        pings.false_pings = pings.false_pings.saturating_add(1);
    }
    if (pings.pinged_at, &pings.pinged_slugs) == (answered.pinged_at, &answered.pinged_slugs) {
        pings.pinged_slugs = None;
    } else {
        bring_forward(site, wikis, now);
    }
}

/// Schedules the check for a ping. At the default settings it comes at least half a second after
/// the last check, or 10 s if the pings are distrusted or the wiki is failing.
fn bring_forward(site: &mut Site, wikis: &Wikis, now: Timestamp) {
    let is_wary = site.schedule.pings.is_doubted() || site.health.troubled_since.is_some();
    check_sooner(site, if is_wary { wikis.fastest } else { wikis.fastest / 20 }, now);
}

pub fn pinging(site: &Site, wikis: &Wikis) -> Pinging {
    let Pings { pinged_at, ping_proved_at, .. } = site.schedule.pings;
    match (pinged_at, ping_proved_at) {
        (None, _) => Pinging::Never,
        (_, None) => Pinging::Unproven,
        (Some(at), _) if site.facts.changed_at > Some(at + wikis.active) => Pinging::NoLonger,
        _ => Pinging::Yes,
    }
}
