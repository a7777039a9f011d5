//! The list of wikis that readers browse, and the summary of one wiki.

use std::collections::HashSet;

use policy::{rules::visibility::shows_content, site::Site};
use protocol::{Host, Timestamp, idn, search::Query};
use store::{Filter, Roster, Sought, Standing, WikiCard, WikiOrder};

use super::Rivers;
use crate::base::Result;

const PAGE_LENGTH: u64 = 40;
const MOST_WRITERS: usize = 200;
/// A longer Welcome Visitors, in bytes, is not parsed for a list.
const LONGEST_WELCOME: i64 = 200_000;

/// The summary shown above one wiki's river.
pub struct WikiSummary {
    pub site: Site,
    pub item_times: Vec<Timestamp>,
    pub peers: Vec<Host>,
    pub standing: Standing,
    /// The local rosters that list this wiki.
    pub rosters: Vec<Roster>,
}

pub struct WikiList {
    /// Each wiki, with how many of its pages are about what was sought.
    pub cards: Vec<(WikiCard, usize)>,
    pub total: u64,
    /// The page number, counted from 1 and never past the last page.
    pub page: u64,
    pub has_more: bool,
}

impl Rivers {
    /// Sums up a wiki from stored data only. [`Rivers::prepare_wiki`] fetches what is missing.
    pub async fn summary(&self, host: &Host) -> Result<WikiSummary> {
        let store = &self.base.store;
        let site = self.admission.known_wiki(host).await?;
        let mut peers = self.peers(&site.host).await?;
        let wikis = store.wikis_named(&peers).await?.into_iter();
        let shown: HashSet<Host> =
            wikis.filter(|wiki| shows_content(wiki.state)).map(|wiki| wiki.host).collect();
        peers.retain(|peer| *peer != site.host && shown.contains(peer));
        let aliases = store.aliases(std::slice::from_ref(&site.host)).await?;
        let names = Filter { aliases, ..Filter::default() }.names_of(&site.host);
        let mut rosters = store.local_rosters().await?;
        rosters.retain(|roster| names.iter().any(|name| roster.lists(name)));
        Ok(WikiSummary {
            item_times: store.item_times(site.id, Timestamp::UNDATED).await?,
            standing: store.standing(site.id, &names).await?,
            rosters,
            peers,
            site,
        })
    }

    /// Returns how a wiki describes itself on its Welcome Visitors, or an empty string.
    pub async fn description(&self, host: &Host) -> Result<String> {
        let (store, Some(slug)) = (&self.base.store, protocol::Slug::parse("welcome-visitors"))
        else {
            return Ok(String::new());
        };
        let Some(site) = store.site(host).await? else { return Ok(String::new()) };
        self.own_words(store.shown_page(site.id, &slug).await?.and_then(|page| page.version_id))
            .await
    }

    async fn own_words(&self, version_id: Option<i64>) -> Result<String> {
        let version = self.base.store.version(version_id).await?;
        // Only a journal tells an owner's words from those that came with the wiki.
        let version =
            version.filter(|it| it.length <= LONGEST_WELCOME && it.completeness.has_all_text());
        let Some(version) = version else { return Ok(String::new()) };
        let length = version.length as usize;
        let words = move || version.page().map(|page| page.own_words()).unwrap_or_default();
        Ok(fetch::off_thread(length, words).await)
    }

    /// Lists the wikis that have pages, and that have `text` in their names or write about it.
    pub async fn wikis(&self, text: Option<&str>, order: WikiOrder, page: u64) -> Result<WikiList> {
        let store = &self.base.store;
        let mut sought = None;
        if let Some(text) = text {
            let mut writers = store.search(&Query::parse(text), None).await?.by_wiki();
            writers.truncate(MOST_WRITERS);
            let in_name =
                Host::parse(text).map_or_else(|_| idn::as_stored(text), |host| host.to_string());
            sought = Some(Sought { in_name, writers });
        }
        let total = store.count_wikis(sought.as_ref()).await?.unsigned_abs();
        let page = page.clamp(1, total.div_ceil(PAGE_LENGTH).max(1));
        let skip = (page - 1) * PAGE_LENGTH;
        let mut cards = Vec::new();
        for mut card in
            store.wiki_cards(sought.as_ref(), order, skip, PAGE_LENGTH, self.base.now()).await?
        {
            card.description = self.own_words(card.welcome_id).await?;
            let found = sought.iter().flat_map(|it| &it.writers).find(|it| it.0 == card.id);
            cards.push((card, found.map_or(0, |it| it.1)));
        }
        Ok(WikiList { cards, total, page, has_more: page * PAGE_LENGTH < total })
    }
}
