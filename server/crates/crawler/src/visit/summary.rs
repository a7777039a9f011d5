//! Boiling a page down to what is kept of it.

use policy::{
    river::events::{self, Latest},
    settings::{MINUTE, River},
};
use protocol::{
    Host, ItemKind, PageName, Scheme, Slug, Timestamp,
    changes::{Changes, MOST_CHANGES, between},
    kept::Kept,
    page::Page,
    search,
    sitemap::Entry,
    story::StoryItem,
};
use store::{Item, Summary};

use super::content::content;

/// How many of a page's references become candidates and mentions.
const MOST_REFERENCES: usize = 50;

/// A page that is to be read, as its sitemap has it.
pub(crate) struct Wanted {
    pub slug: Slug,
    pub attempts: i32,
    pub is_rereading: bool,
    title: String,
    synopsis: String,
    date: Option<Timestamp>,
    is_news: bool,
    kept_its_date: bool,
    was_read: bool,
    has_stand_in: bool,
}

/// What is stored of a page from its earlier readings.
pub(crate) struct Known {
    pub latest: Option<Item>,
    pub kept: Option<Kept>,
}

impl Wanted {
    pub fn news(entry: &Entry, stored: Option<&store::Page>) -> Self {
        let Entry { slug, title, synopsis, date, .. } = entry.clone();
        Self {
            slug,
            attempts: 0,
            is_rereading: false,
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
            is_rereading: page.awaits_rereading(),
            is_news: page.is_news,
            kept_its_date: page.is_news && page.kept_its_date,
            was_read: page.fingerprint.is_some(),
            has_stand_in: !page.is_news && page.search_place.is_some(),
            slug: page.slug,
            title: page.title,
            synopsis: page.synopsis,
        }
    }

    /// One that a ping named, though its entry is as it was.
    pub fn named(page: store::Page) -> Self {
        Self { is_rereading: false, is_news: true, kept_its_date: true, ..Self::stored(page) }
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
        Known { latest, kept }: &Known,
        rules: &River,
        now: Timestamp,
    ) -> Summary {
        let (latest, is_real) = (latest.as_ref(), page.is_some());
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
        let told = event.burst.as_ref().map_or_else(Changes::default, |burst| page.changes(burst));
        let is_untouched = event.kind == ItemKind::Forked && told.list.is_empty();
        // What was deleted or hidden must not come back in a diff.
        let had = kept.as_ref().filter(|_| is_real && latest.is_some_and(|item| item.hidden == 0));
        let base = had.and_then(|had| {
            events::base(
                &event,
                page,
                had,
                &told,
                latest.map(|item| item.at),
                self.is_news && !is_rewrite,
            )
        });
        let changes = match base {
            Some(base) => {
                between(&Vec::from_iter(base), &Vec::from_iter(&page.story), MOST_CHANGES)
            }
            None => told,
        };
        let opening = shown.opening(&link);
        let changed = changes.last_written.filter(|changed| {
            event.kind != ItemKind::Created && !is_untouched && Some(*changed) != opening.first
        });
        let excerpt = changed.map(|changed| page.excerpt(changed, &link));
        let name = PageName { host: host.clone(), slug: self.slug.clone() };
        let before = match (&event.burst, had) {
            // Only the journal knows it, if nothing was kept or the edit was already in what was.
            (Some(burst), had)
                if self.is_news
                    && event.kind == ItemKind::Edited
                    && had.is_none_or(|had| had.page.story == page.story) =>
            {
                page.story_after(burst.start).into_iter().cloned().collect()
            }
            (_, Some(had)) => had.page.story.clone(),
            (_, None) => Vec::new(),
        };
        let content =
            is_real.then(|| content(page, &name, &link, before, base, is_untouched)).flatten();
        let text = page.plain_text();
        let mut referenced: Vec<Host> = page.referenced_sites().cloned().collect();
        referenced.sort();
        referenced.dedup();
        referenced.truncate(MOST_REFERENCES);
        Summary {
            entry: search::Entry::new(page.title.as_ref().unwrap_or(&self.title), &text)
                .with_keys(&self.slug, is_real.then_some(page)),
            title: page.title.clone(),
            fingerprint,
            picture: excerpt.as_ref().unwrap_or(&opening).picture.map(|item| item.id.clone()),
            opening: opening.html,
            excerpt: excerpt.map(|excerpt| excerpt.html),
            untouched: content
                .as_ref()
                .filter(|_| is_untouched)
                .map(|content| content.lineage.edition),
            content,
            changes: changes.list,
            origin: page.origin(host).cloned(),
            referenced,
            text,
            event,
            is_rewrite,
        }
    }
}
