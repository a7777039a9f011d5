//! The page view: a page's story, its history, its copies and the pages that link to it.

use fetch::off_thread;
use policy::site::Site;
use protocol::{
    Completeness, PageName, Route, SafeHtml, Timestamp,
    drawing::Drawing,
    lineage::is_built_in,
    links::{Link, lookup_sites},
    page::{Page, drawn},
    sessions::EditSession,
    story::StoryItem,
};
use store::{Backlinks, Family, Filter, RiverItem};

use super::{
    Pages, Stored,
    link_report::is_surveyed,
    pictures::{addressing, picture_path},
};
use crate::base::{Error, Result, Viewer};

pub struct ShownPage {
    pub site: Site,
    /// The page's name under its canonical host, even if it was requested under an alias.
    pub name: PageName,
    pub title: String,
    pub updated_at: Timestamp,
    /// The number of its latest item.
    pub item_id: Option<i64>,
    pub html: SafeHtml,
    /// How much of the page is stored, or `None` until it has been fetched.
    pub completeness: Option<Completeness>,
    /// Whether the story is too long to be rendered in full.
    pub is_cut_short: bool,
    pub is_withheld: bool,
    /// The dates of the earlier pages that this one replaced, latest first. Only the operator gets
    /// these.
    pub earlier: Vec<Timestamp>,
    /// The edit sessions, oldest first. Version 1 is the story after the first session.
    pub history: Vec<EditSession>,
    pub family: Family,
    pub backlinks: Backlinks,
}

impl Pages {
    /// Loads a page with its current story, or its story at `version`. `earlier` counts back
    /// through the pages that this one replaced. Links to Tributary's own pages begin with
    /// `origin`.
    pub async fn page_view(
        &self,
        viewer: Viewer,
        name: &PageName,
        version: Option<usize>,
        earlier: Option<usize>,
        origin: &str,
    ) -> Result<ShownPage> {
        let store = &self.base.store;
        let stored = self.stored(viewer, name, earlier).await?;
        let content = stored.content().await?;
        let history = self.history(content.as_ref(), &stored.site);
        let assets = self.assets(&stored).await?;
        let Stored { site, page, version: held, is_withheld, earlier: replaced } = stored;
        let name = PageName { host: site.host.clone(), slug: name.slug.clone() };
        let mut story: Vec<StoryItem> = match (&content, version) {
            (Some(content), None) => content.story.clone(),
            (_, Some(number)) => {
                story_in(content.as_ref(), &history, number)?.into_iter().cloned().collect()
            }
            (None, None) => {
                held.as_ref().map(store::Version::page).transpose()?.unwrap_or_default().story
            }
        };
        let is_cut_short = drawn(&story).len() < story.len();
        story.truncate(drawn(&story).len());
        let sources = held.as_ref().map(store::Version::sources).unwrap_or_default();
        let link = name.link(site.scheme);
        let path = format!("{origin}{}", picture_path(&name, earlier));
        let drawing = Drawing {
            link: link.clone(),
            name: Some(name.clone()),
            origin: origin.into(),
            picture: addressing(path, &assets, date_of(&history, version)),
        };
        let size = story.iter().map(|item| 10 * item.text.len()).sum();
        let is_empty = story.is_empty();
        let render = move || drawing.story(&story);
        let html = match content.is_none() && is_empty && !is_withheld {
            true => store
                .latest_item(site.id, &name.slug)
                .await?
                .map(|item| item.opening)
                .unwrap_or_default(),
            false => off_thread(size, render).await,
        };
        let links = Link::all_in(&html, &link);
        let lookup_sites = lookup_sites(&site.host, &sources);
        let targets = store.resolve_links(&links, &lookup_sites).await?;
        let known = self.sites_by_host(&lookup_sites[1..]).await?;
        let can_tell = lookup_sites[1..].iter().all(|host| is_surveyed(host, &known));
        // A plugin links to this same page on its wiki, which can run it, so that link is not
        // rerouted.
        let inside = |address: &str| match Link::at(address, &link).filter(|_| address != link) {
            Some(found) if let Some(target) = targets.get(&found) => {
                Route::To(format!("{origin}{}", target.path()))
            }
            Some(found)
                if let Link::Title(slug) = &found
                    && can_tell
                    && links.contains(&found)
                    && !is_built_in(slug.as_str()) =>
            {
                Route::Broken
            }
            _ => Route::AsItIs,
        };

        let aliases = store.aliases(std::slice::from_ref(&site.host)).await?;
        let names = Filter { aliases, ..Filter::default() }.names_of(&site.host);
        let earlier_content = content.as_ref().filter(|_| earlier.is_some());
        Ok(ShownPage {
            html: html.rerouted(inside),
            completeness: held.map(|held| held.completeness),
            item_id: page.item_id,
            is_cut_short,
            is_withheld,
            earlier: replaced,
            family: store.family(page.item_id.unwrap_or_default()).await?,
            backlinks: store.backlinks(page.id, &names, &name.slug).await?,
            title: earlier_content.and_then(|it| it.title.clone()).unwrap_or(page.title),
            updated_at: earlier_content.and_then(Page::last_date).unwrap_or(page.updated_at),
            history,
            site,
            name,
        })
    }

    /// Draws the current story of an item's page, or its opening until the page has been fetched.
    pub(crate) async fn whole_story(&self, item: &RiverItem, origin: &str) -> Result<SafeHtml> {
        let (store, name) = (&self.base.store, item.page_name());
        let Ok((_, page)) = self.shown(&name).await else { return Ok(item.opening.clone()) };
        let Some(version) = store.version(page.version_id).await? else {
            return Ok(item.opening.clone());
        };
        let mut assets = store.assets(&[version.id]).await?;
        assets.retain(|asset| !asset.is_withheld);
        let picture =
            addressing(format!("{origin}{}", picture_path(&name, None)), &assets, Timestamp::NEVER);
        let drawing =
            Drawing { link: item.link(), name: Some(name), origin: origin.into(), picture };
        let size = 10 * version.length as usize;
        Ok(off_thread(size, move || version.page().map(|page| drawing.story(drawn(&page.story))))
            .await?)
    }

    pub(super) fn history(&self, content: Option<&Page>, site: &Site) -> Vec<EditSession> {
        let gap = self.base.crawling.river.merge_edits_within;
        content.map(|page| page.edit_sessions(&site.host, gap)).unwrap_or_default()
    }
}

/// Returns a version's date. The last version, which is also `None`, lasts for ever.
pub(super) fn date_of(history: &[EditSession], number: Option<usize>) -> Timestamp {
    let earlier = number.filter(|number| *number < history.len());
    earlier.map_or(Timestamp::NEVER, |number| history[number.saturating_sub(1)].at)
}

/// Returns the story at a version. Version 0 is empty, and the last version is the current story,
/// even if replaying the journal would give another.
pub(super) fn story_in<'a>(
    content: Option<&'a Page>,
    history: &[EditSession],
    number: usize,
) -> Result<Vec<&'a StoryItem>> {
    let Some(page) = content.filter(|_| number <= history.len()) else {
        return Err(Error::not_found(format!(
            "this page has no version {number}: it has {}",
            history.len()
        )));
    };
    Ok(match number {
        _ if number == history.len() => page.story.iter().collect(),
        0 => Vec::new(),
        _ => page.story_after(history[number - 1].actions.end),
    })
}
