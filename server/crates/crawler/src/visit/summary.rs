//! Boiling a page down to what is kept of it.

use policy::{
    river::events::Latest,
    settings::{MINUTE, River},
};
use protocol::{
    Host, ItemKind, PageName, Scheme, Slug, Timestamp,
    changes::Changes,
    markup,
    page::{Page, StoryItem},
    search,
    sitemap::Entry,
};
use store::{Item, Summary};

/// How many of a page's references become candidates and mentions.
const MOST_REFERENCES: usize = 50;

/// A page that is to be read, as its sitemap has it.
pub(crate) struct Wanted {
    pub slug: Slug,
    pub attempts: i32,
    title: String,
    synopsis: String,
    date: Option<Timestamp>,
    is_news: bool,
    kept_its_date: bool,
    was_read: bool,
    has_stand_in: bool,
}

impl Wanted {
    pub fn news(entry: &Entry, stored: Option<&store::Page>) -> Self {
        let Entry { slug, title, synopsis, date, .. } = entry.clone();
        Self {
            slug,
            attempts: 0,
            title,
            synopsis,
            date,
            is_news: true,
            kept_its_date: stored.is_some_and(|page| page.keeps_its_date(entry)),
            was_read: stored.is_some_and(|page| page.fingerprint.is_some()),
            has_stand_in: false,
        }
    }

    pub fn stored(page: store::Page) -> Self {
        Self {
            date: page.entry_date.as_deref().and_then(Timestamp::parse),
            attempts: page.attempts,
            is_news: page.is_news,
            kept_its_date: page.is_news && page.kept_its_date,
            was_read: page.fingerprint.is_some(),
            has_stand_in: !page.is_news && page.search_place.is_some(),
            slug: page.slug,
            title: page.title,
            synopsis: page.synopsis,
        }
    }

    /// Whether readers would otherwise have nothing of this change.
    pub fn needs_a_stand_in(&self) -> bool {
        !self.kept_its_date && !self.has_stand_in
    }

    /// Without a `page`, the sitemap's entry stands in for it.
    pub fn summary(
        &self,
        page: Option<&Page>,
        host: &Host,
        scheme: Scheme,
        latest: Option<&Item>,
        rules: &River,
        now: Timestamp,
    ) -> Summary {
        let stand_in = Page {
            title: None,
            story: vec![StoryItem::paragraph(&self.synopsis)],
            journal: Vec::new(),
        };
        let mut fingerprint = page.map(Page::fingerprint);
        let page = page.unwrap_or(&stand_in);
        let told = latest.map(|item| Latest {
            kind: item.kind,
            forked_from: item.forked_from.as_ref(),
            at: item.at,
        });
        let rewrite = latest.zip(told).filter(|_| self.kept_its_date).and_then(|(item, told)| {
            let unread_since = (!self.was_read && item.seq.is_none()).then_some(item.found_at);
            rules.rewritten(page, host, told, unread_since, now)
        });
        let is_rewrite = rewrite.is_some();
        let mut shown = page;
        let mut event = match (rewrite, latest) {
            (Some(event), _) => event,
            (_, Some(item)) if !self.is_news => {
                let mut event = rules.archived(page, host, item.at, item.found_at);
                let edited_since = |at: Timestamp| {
                    at > item.found_at && at <= now + MINUTE && Some(at) != self.date
                };
                if event.burst.as_ref().is_some_and(|burst| edited_since(burst.ended_at)) {
                    // It was edited after first sight. That is news, and the sitemap will bring it,
                    // so the old item goes on saying what the sitemap said then.
                    (shown, fingerprint) = (&stand_in, None);
                    event = rules.archived(shown, host, item.at, item.found_at);
                }
                event
            }
            _ => rules.changed(page, host, told, now),
        };
        if self.is_news && event.burst.is_none() {
            if !is_rewrite {
                event.at = self.date.map_or(now, |date| date.min(now));
            }
            // Without a journal, the sitemap's date is the only sign of a change that leaves the text alone.
            fingerprint =
                fingerprint.map(|fingerprint| fingerprint ^ self.date.unwrap_or_default().0);
        }

        let link = PageName { host: host.clone(), slug: self.slug.clone() }.link(scheme);
        let changes =
            event.burst.as_ref().map_or_else(Changes::default, |burst| page.changes(burst));
        let opening = shown.opening();
        let changed = changes
            .last_written
            .filter(|changed| event.kind != ItemKind::Created && Some(*changed) != opening);
        let text = page.plain_text();
        let mut referenced: Vec<Host> = page.referenced_sites().cloned().collect();
        referenced.sort();
        referenced.dedup();
        referenced.truncate(MOST_REFERENCES);
        Summary {
            terms: search::index_entry(page.title.as_ref().unwrap_or(&self.title), &text),
            title: page.title.clone(),
            fingerprint,
            opening: opening.map(|item| markup::render(item, &link)).unwrap_or_default(),
            excerpt: changed.map(|item| markup::render(item, &link)),
            picture: changed
                .or(opening)
                .filter(|item| item.is_picture())
                .map(|item| item.id.clone()),
            changes: changes.list,
            origin: page.origin(host).cloned(),
            referenced,
            text,
            event,
            is_rewrite,
        }
    }
}
