//! The list of wikis that readers browse, and the summary of one wiki.

use std::collections::HashSet;

use policy::{rules::visibility::shows_content, site::Site};
use protocol::{Host, Timestamp};
use store::{Filter, Roster, Standing, WikiCard, WikiOrder};

use super::Rivers;
use crate::base::Result;

const PAGE_LENGTH: u64 = 40;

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
    pub cards: Vec<WikiCard>,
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

    /// Lists the wikis that have pages, and whose names contain `text`.
    pub async fn wikis(&self, text: Option<&str>, order: WikiOrder, page: u64) -> Result<WikiList> {
        let store = &self.base.store;
        let total = store.count_wikis(text).await?.unsigned_abs();
        let page = page.clamp(1, total.div_ceil(PAGE_LENGTH).max(1));
        let cards = store
            .wiki_cards(text, order, (page - 1) * PAGE_LENGTH, PAGE_LENGTH, self.base.now())
            .await?;
        Ok(WikiList { cards, total, page, has_more: page * PAGE_LENGTH < total })
    }
}
