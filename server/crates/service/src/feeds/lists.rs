//! Builds lists of wikis: OPML reading lists, and a roster's members as CSV.

use std::collections::{HashMap, HashSet};

use policy::rules::visibility::shows_content;
use protocol::{
    Host, Scheme, SiteKind,
    feeds::{
        Source,
        opml::{Outline, ReadingList},
    },
    roster::Member,
};
use store::ListedWiki;

use super::Feeds;
use crate::{base::Result, river::RiverQuery, rosters::RosterName};

impl Feeds {
    pub(super) async fn all_wikis(&self, active_only: bool) -> Result<ReadingList> {
        let wikis = self
            .base
            .store
            .listed_wikis()
            .await?
            .into_iter()
            .filter(|wiki| wiki.active || !active_only);
        let outline = |ListedWiki { host, scheme, active, .. }| Outline {
            source: Source { host, scheme },
            active: Some(active),
            category: None,
        };
        Ok(ReadingList {
            title: format!("{} Federated Wiki Feeds", if active_only { "Active" } else { "All" }),
            states_length: true,
            outlines: wikis.map(outline).collect(),
            ..ReadingList::default()
        })
    }

    pub(super) async fn reading_list(&self, query: &RiverQuery) -> Result<ReadingList> {
        let scope = self.rivers.scope(query).await?;
        let hosts = scope.filter.sites.unwrap_or_default();
        let count = hosts.len();
        let wikis = self.with_feeds(hosts).await?;
        let mut list = ReadingList { title: scope.title, ..ReadingList::default() };
        let mut categories = HashMap::new();
        if let Some(name) = &query.roster {
            let roster = self.rosters.stored(name).await?;
            let about = Some(roster.row.description).filter(|text| !text.is_empty());
            let about = Vec::from_iter(about.into_iter().chain(shortfall(count, wikis.len())));
            (list.title, list.description) =
                (roster.row.title, (!about.is_empty()).then(|| about.join(" ")));
            // A wiki roster's list has no folders, because its subscribers are used to a flat list.
            list.has_folders = roster.row.is_local;
            categories.extend(
                roster
                    .members
                    .into_iter()
                    .filter_map(|Member { host, category, .. }| Some((host, category?))),
            );
        }
        list.outlines.extend(wikis.into_iter().map(|(host, wiki)| Outline {
            active: wiki.as_ref().filter(|_| query.peers.is_some()).map(|wiki| wiki.active),
            category: categories.remove(&host),
            source: Source { scheme: wiki.map_or(Scheme::Http, |wiki| wiki.scheme), host },
        }));
        Ok(list)
    }

    /// Explains why a roster's OPML has fewer outlines than the roster has members, if it does.
    pub async fn explain_shortfall(&self, members: Vec<Host>) -> Result<Option<String>> {
        let count = members.len();
        Ok(shortfall(count, self.with_feeds(members).await?.len()))
    }

    /// Keeps the hosts that a feed reader should subscribe to, each with what is known of its wiki.
    async fn with_feeds(&self, mut hosts: Vec<Host>) -> Result<Vec<(Host, Option<ListedWiki>)>> {
        let store = &self.base.store;
        // A wiki that is listed under two names would be subscribed to twice.
        for alias in store.aliases(&hosts).await? {
            if hosts.contains(&alias.canonical) {
                hosts.retain(|host| *host != alias.name);
            }
        }
        let mut known = self.known(&hosts).await?;
        let unknown_hosts: Vec<Host> =
            hosts.iter().filter(|host| !known.contains_key(host)).cloned().collect();
        let instances = store
            .sites_in_order(&unknown_hosts)
            .await?
            .into_iter()
            .filter(|site| site.kind == SiteKind::Instance);
        let instances: HashSet<Host> = instances.map(|site| site.identity.host).collect();
        let blocks = store.blocks().await?;
        hosts.retain(|host| {
            !instances.contains(host)
                && known.get(host).is_none_or(|wiki| shows_content(wiki.state))
                && !blocks.covers(host)
        });
        Ok(hosts.into_iter().map(|host| (host.clone(), known.remove(&host))).collect())
    }

    async fn known(&self, hosts: &[Host]) -> Result<HashMap<Host, ListedWiki>> {
        let wikis = self.base.store.wikis_named(hosts).await?;
        Ok(wikis.into_iter().map(|wiki| (wiki.host.clone(), wiki)).collect())
    }

    /// Writes a roster's members as CSV, with every member that its members page shows.
    pub(super) async fn members_table(&self, name: &RosterName) -> Result<Vec<u8>> {
        Ok(protocol::feeds::members_csv(&self.rosters.stored(name).await?.members)?)
    }
}

fn shortfall(members: usize, outlines: usize) -> Option<String> {
    (outlines < members).then(|| {
        format!(
            "The OPML lists {outlines} of the {members} members. It leaves out a site that is private, blocked or no wiki, and a wiki’s second name."
        )
    })
}
