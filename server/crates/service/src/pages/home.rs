//! A page's home: its story, its history, its copies and the pages that link to it.

use fetch::off_thread;
use policy::site::Site;
use protocol::{
    PageName, SafeHtml, Timestamp,
    history::Sitting,
    links::{Link, places},
    markup,
    story::StoryItem,
};
use store::{Backlinks, Family, Filter};

use super::{Pages, Shown};
use crate::base::{Error, Result, Viewer};

pub struct Home {
    pub site: Site,
    /// Under its wiki's own name, though it was asked for by an alias.
    pub name: PageName,
    pub title: String,
    pub updated_at: Timestamp,
    pub html: SafeHtml,
    /// Until it is, it shows what is known of it, and has no history.
    pub is_read_in_full: bool,
    pub is_cut_short: bool,
    /// Whether the first sitting stands for all that came before it too.
    pub is_abridged: bool,
    /// Oldest first. Version 1 is the story after the first.
    pub history: Vec<Sitting>,
    pub family: Family,
    pub backlinks: Backlinks,
}

impl Pages {
    /// With the story as it is, or as it was in `version`. Links to Tributary's own pages begin with `origin`.
    pub async fn home(
        &self,
        _: Viewer,
        name: &PageName,
        version: Option<usize>,
        origin: &str,
    ) -> Result<Home> {
        let (store, shown) = (&self.base.store, self.shown(name).await?);
        let history = self.history(&shown);
        let name = PageName { host: shown.site.host.clone(), slug: name.slug.clone() };
        let story: Vec<StoryItem> = match (&shown.kept, version) {
            (Some(kept), None) => kept.page.story.clone(),
            (_, Some(version)) => shown.version(&history, version)?.into_iter().cloned().collect(),
            (None, None) => shown.page.text.lines().map(StoryItem::paragraph).collect(),
        };
        let Shown { site, page, kept, sources } = shown;
        let (link, picture_path) =
            (name.link(site.scheme), format!("{origin}{}/picture", name.path()));
        let size = story.iter().map(|item| 10 * item.text.len()).sum();
        let (own, is_empty) = (link.clone(), story.is_empty());
        let render = move || {
            let picture = |id: &str| {
                format!(
                    "{picture_path}?item={}",
                    String::from_iter(form_urlencoded::byte_serialize(id.as_bytes()))
                )
            };
            markup::story(&story, &own, picture)
        };
        let html = match kept.is_none() && is_empty {
            true => store
                .latest_item(site.id, &name.slug)
                .await?
                .map(|item| item.opening)
                .unwrap_or_default(),
            false => off_thread(size, render).await,
        };
        let targets =
            store.resolve_links(&Link::all_in(&html, &link), &places(&site.host, &sources)).await?;
        // A video's link is to this very page on its wiki, which can play it.
        let inside = |address: &str| {
            let target = targets.get(&Link::at(address, &link).filter(|_| address != link)?)?;
            Some(format!("{origin}{}", target.path()))
        };

        let aliases = store.aliases(std::slice::from_ref(&site.host)).await?;
        let names = Filter { aliases, ..Filter::default() }.names_of(&site.host);
        Ok(Home {
            html: html.rerouted(inside),
            is_read_in_full: kept.is_some(),
            is_cut_short: kept.as_ref().is_some_and(|kept| kept.is_cut_short),
            is_abridged: kept.is_some_and(|kept| kept.is_abridged),
            family: store.family(page.item_id.unwrap_or_default()).await?,
            backlinks: store.backlinks(page.id, &names, &name.slug).await?,
            title: page.title,
            updated_at: page.updated_at,
            history,
            site,
            name,
        })
    }

    pub(super) fn history(&self, shown: &Shown) -> Vec<Sitting> {
        let gap = self.base.crawling.river.merge_edits_within;
        shown
            .kept
            .as_ref()
            .map(|kept| kept.page.sittings(&shown.site.host, gap))
            .unwrap_or_default()
    }
}

impl Shown {
    /// Version 0 is empty, and the last is the story itself, whatever its journal adds up to.
    pub(super) fn version(&self, history: &[Sitting], number: usize) -> Result<Vec<&StoryItem>> {
        let Some(kept) = self.kept.as_ref().filter(|_| number <= history.len()) else {
            return Err(Error::not_found(format!(
                "this page has no version {number}: it has {}",
                history.len()
            )));
        };
        Ok(match number {
            _ if number == history.len() => kept.page.story.iter().collect(),
            0 => Vec::new(),
            _ => kept.page.story_after(history[number - 1].end),
        })
    }
}
