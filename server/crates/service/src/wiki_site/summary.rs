//! What a roster's wikis did between two dates, as a wiki page that can be forked. The roster, the
//! dates and the time zone are all in the page's slug. It names no people, since it is public.

use protocol::{
    Edge, PageName, Slug, Span, Timestamp, Zone,
    published::{Published, inert, title_leading_to},
    roster::{Entry, Outline, filing},
    text::{counted, fingerprint},
};

use super::WikiSite;
use crate::{
    base::Result,
    river::{PageChanges, RiverQuery},
    rosters::RosterName,
};

const MOST_CONVERSATIONS: usize = 10;
const MOST_PAGES: usize = 60;

/// Returns the start of a summary's slug. A slug cannot hold a host, so a wiki's roster has a
/// fingerprint of its own.
fn stem(roster: &RosterName) -> Option<Slug> {
    match roster {
        RosterName::Local(slug) => Some(slug.clone()),
        RosterName::Wiki(PageName { host, slug }) => {
            Slug::parse(&format!("{slug}-{:08x}", fingerprint([host.as_str()]) as u32))
        }
    }
}

/// Returns the end of a summary's title.
fn dates(first: Timestamp, last: Timestamp, zone: Zone) -> String {
    let place = zone.name().map(|_| format!(" in {}", zone.words())).unwrap_or_default();
    format!("{} to {}{place}", zone.date(first), zone.date(last))
}

/// Returns the slug of the summary of a span's days. A span with no end goes on to today.
pub fn summary_slug(roster: &RosterName, span: Span, now: Timestamp) -> Option<Slug> {
    let (first, last) = (span.start()?, span.until.map_or(now, |until| until.0));
    Slug::from_title(&format!("{} {}", stem(roster)?, dates(first, last.max(first), span.zone)))
}

/// Splits a summary's slug into its stem and its span.
fn parse(slug: &Slug) -> Option<(Slug, Span)> {
    let with_place = slug.as_str().rsplit_once("-in-").and_then(|(rest, place)| {
        let is_it =
            |zone: &Zone| Slug::from_title(&zone.words()).is_some_and(|it| it.as_str() == place);
        Some((rest, Zone::all().find(is_it)?))
    });
    let (rest, zone) = with_place.unwrap_or((slug.as_str(), Zone::UTC));
    let (rest, last) = rest.rsplit_once("-to-")?;
    let (stem, first) = rest.split_at(rest.len().checked_sub("-2026-12-25".len())?);
    let (since, until) = (Edge::parse(&first[1..], zone).ok()?, Edge::parse(last, zone).ok()?);
    Some((Slug::parse(stem)?, Span { since: Some(since), until: Some(until), arrived: None, zone }))
}

impl WikiSite {
    async fn roster_with_stem(&self, wanted: &Slug) -> Result<Option<RosterName>> {
        let store = &self.base.store;
        if store.local_roster(wanted).await?.is_some() {
            return Ok(Some(RosterName::Local(wanted.clone())));
        }
        let Some(slug) = wanted.as_str().rsplit_once('-').and_then(|it| Slug::parse(it.0)) else {
            return Ok(None);
        };
        let lines = store.wiki_rosters_on(&slug).await?;
        let mut names = lines.iter().filter_map(|line| line.strip_prefix("ROSTER ")?.parse().ok());
        Ok(names.find(|name| stem(name).as_ref() == Some(wanted)))
    }

    /// Returns `None` if the slug is not that of a summary.
    pub(super) async fn summary(&self, slug: &Slug) -> Result<Option<Published>> {
        let Some((stem, span)) = parse(slug) else { return Ok(None) };
        let Some((first, last)) = span.own_times() else { return Ok(None) };
        let Some(name) = self.roster_with_stem(&stem).await? else { return Ok(None) };
        let roster = self.rosters.stored(&name).await?.row.title;
        let query = RiverQuery { roster: Some(name), span, ..RiverQuery::default() };
        let changes = self.rivers.catch_up(&self.rivers.scope(&query).await?).await?;

        let title =
            format!("{} {}", title_leading_to(&stem, &roster), dates(first, last, span.zone));
        let date = changes.pages().map(|page| page.last_at).max().unwrap_or(first);
        let about = format!(
            "{} of the roster [{}/catch-up?{} {}], from {} to {}.",
            changes.headline(),
            self.base.settings.public_url,
            query.query_string(),
            inert(&roster),
            Edge::<false>(first).words(span.zone),
            Edge::<true>(last).words(span.zone),
        );
        let mut page = Published::new(slug.clone(), &title_leading_to(slug, &title), date).with(
            "about",
            "paragraph",
            about,
        );
        let conversations = changes.conversations();
        if !conversations.is_empty() {
            page = page.with("conversations", "markdown", "# Conversations");
        }
        let conversations = &conversations[..conversations.len().min(MOST_CONVERSATIONS)];
        for copies in conversations {
            let hosts =
                Vec::from_iter(copies.iter().map(|copy| copy.name.host.as_str())).join(", ");
            page = page.with_reference(
                &copies[0].name,
                &copies[0].title,
                &format!("On {}: {hosts}", counted(copies.len(), "wiki")),
            );
        }
        let is_alone =
            |page: &&PageChanges| conversations.iter().flatten().all(|copy| copy.name != page.name);
        let allowance = changes.allowance(MOST_PAGES);
        let others = changes
            .wikis
            .iter()
            .flat_map(|wiki| wiki.pages.iter().filter(is_alone).take(allowance));
        for (index, other) in others.take(MOST_PAGES).enumerate() {
            if index == 0 {
                page = page.with("pages", "markdown", "# Pages");
            }
            let words =
                format!("{} on {}. {}", other.description(), other.name.host, other.size.words());
            page = page.with_reference(&other.name, &other.title, words.trim_end());
        }
        let writers = changes
            .wikis
            .iter()
            .map(|wiki| (Some("Who wrote".to_owned()), Entry::Site(wiki.host.clone())));
        Ok(Some(match changes.wikis.is_empty() {
            true => page,
            false => {
                page.with("writers", "roster", filing::for_a_wiki(&Outline::from_iter(writers)))
            }
        }))
    }
}
