//! Gathering what a feed or a list holds.

use std::collections::{HashMap, HashSet};

use policy::rules::visibility::shows_content;
use protocol::{
    Host, Scheme, SiteKind, Slug,
    feeds::{
        Entry, Source,
        opml::{self, Outline, ReadingList},
        river::River,
        rss::{self, Channel, SITE_FEED_LENGTH, Subject},
    },
    roster::{Line, Member},
};
use serde_json::json;
use store::{Filter, ListedWiki};

use super::{
    Feeds, LONGEST_PATH,
    address::{Address, Format},
};
use crate::{base::Result, river::RiverQuery, rosters::RosterName};

impl Feeds {
    pub(super) async fn bytes(&self, address: &Address) -> Result<Vec<u8>> {
        match address {
            Address::Site(host) => self.site_feed(host).await,
            Address::AllWikis { active_only } => Ok(opml::write(
                &self.all_wikis(*active_only).await?,
                &self.base.settings.public_url,
            )?),
            Address::River { query, format: Format::Opml } => {
                Ok(opml::write(&self.reading_list(query).await?, &self.base.settings.public_url)?)
            }
            Address::River { query, format } => self.river_feed(query, format).await,
            Address::Digest { query, cadence } => self.digest_feed(query, *cadence).await,
            Address::RosterPage(slug) => self.roster_page(slug).await,
        }
    }

    async fn entries(&self, filter: Filter, limit: u64) -> Result<Vec<Entry>> {
        let items =
            self.base.store.river(&Filter { feeds_only: true, ..filter }, None, limit).await?;
        let entry = |item: store::RiverItem| Entry {
            link: item.link(),
            source: Source { host: item.host, scheme: item.scheme },
            guid: item.guid,
            title: item.title,
            body: match item.concern {
                Some(concern) => item.opening.under(concern.words()),
                None => item.opening,
            },
            at: item.at,
        };
        Ok(items.into_iter().map(entry).collect())
    }

    async fn site_feed(&self, host: &Host) -> Result<Vec<u8>> {
        let site = self.admission.known_wiki(host).await?;
        let (sites, aliases) =
            (vec![host.clone()], self.base.store.aliases(std::slice::from_ref(host)).await?);
        let filter = Filter { sites: Some(sites), aliases, ..Filter::default() };
        let entries = self.entries(filter, SITE_FEED_LENGTH).await?;
        let (source, path) = (
            Source { host: site.identity.host, scheme: site.identity.scheme },
            Source::feed_path(host),
        );
        let hub = self.base.settings.hub.as_ref();
        Ok(rss::write(
            &Channel {
                subject: Subject::Site(&source),
                public_url: &self.base.settings.public_url,
                path: &path,
                hub,
            },
            &entries,
        )?)
    }

    async fn river_feed(&self, query: &RiverQuery, format: &Format) -> Result<Vec<u8>> {
        let scope = self.rivers.stored_scope(query).await?;
        let entries = self.entries(scope.filter, self.base.settings.river_limit).await?;
        let river = || River::new(&scope.title, &self.base.settings.public_url, &entries);
        Ok(match format {
            Format::Jsonp(callback) => river().jsonp(callback)?,
            Format::Csv => river().csv()?,
            Format::Json | Format::Opml => river().json()?,
            Format::Rss => {
                let link = format!("{}/?{}", self.base.settings.public_url, query.query_string());
                let subject =
                    Subject::River { title: &scope.title, link: link.trim_end_matches('?') };
                let path = query.river_feed_path();
                let hub = self.base.settings.hub.as_ref().filter(|_| path.len() <= LONGEST_PATH);
                rss::write(
                    &Channel {
                        subject,
                        public_url: &self.base.settings.public_url,
                        path: &path,
                        hub,
                    },
                    &entries,
                )?
            }
        })
    }

    async fn all_wikis(&self, active_only: bool) -> Result<ReadingList> {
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
            description: None,
            states_length: true,
            outlines: wikis.map(outline).collect(),
        })
    }

    async fn reading_list(&self, query: &RiverQuery) -> Result<ReadingList> {
        let scope = self.rivers.stored_scope(query).await?;
        let mut hosts = scope.filter.sites.unwrap_or_default();
        // A wiki that is listed under two names would be subscribed to twice.
        for alias in &scope.filter.aliases {
            if hosts.contains(&alias.home) {
                hosts.retain(|host| *host != alias.name);
            }
        }
        let mut list = ReadingList { title: scope.title, ..ReadingList::default() };
        let mut categories = HashMap::new();
        if let Some(name) = &query.roster {
            let roster = self.rosters.as_stored(name).await?;
            (list.title, list.description) =
                (roster.row.title, Some(roster.row.description).filter(|text| !text.is_empty()));
            // A wiki roster's list stays flat, as its subscribers know it.
            if roster.row.is_local {
                categories.extend(
                    roster
                        .members
                        .into_iter()
                        .filter_map(|Member { host, category, .. }| Some((host, category?))),
                );
            }
        }
        let known: HashMap<Host, ListedWiki> = self
            .base
            .store
            .wikis_named(&hosts)
            .await?
            .into_iter()
            .map(|wiki| (wiki.host.clone(), wiki))
            .collect();
        let strangers: Vec<Host> =
            hosts.iter().filter(|host| !known.contains_key(host)).cloned().collect();
        let strangers = self.base.store.sites_in_order(&strangers).await?.into_iter();
        let instances: HashSet<Host> = strangers
            .filter(|site| site.kind == SiteKind::Instance)
            .map(|site| site.identity.host)
            .collect();
        let blocks = self.base.store.blocks().await?;
        for host in hosts {
            let wiki = known.get(&host);
            if instances.contains(&host)
                || wiki.is_some_and(|wiki| !shows_content(wiki.state))
                || blocks.iter().any(|block| block.matches(&host))
            {
                continue;
            }
            list.outlines.push(Outline {
                active: wiki.filter(|_| query.peers.is_some()).map(|wiki| wiki.active),
                category: categories.remove(&host),
                source: Source { scheme: wiki.map_or(Scheme::Http, |wiki| wiki.scheme), host },
            });
        }
        Ok(list)
    }

    /// In the markup that a wiki's own roster plugin understands: one site a line, and full includes.
    async fn roster_page(&self, slug: &Slug) -> Result<Vec<u8>> {
        let roster = self.rosters.as_stored(&RosterName::Local(slug.clone())).await?.row;
        let ours = self.rosters.own_address();
        let lines = protocol::roster::parse(&roster.text).into_iter().flat_map(|line| match line {
            Line::Blank => vec![String::new()],
            Line::Category(name) => vec![name],
            Line::Sites(hosts, _) => hosts.iter().map(ToString::to_string).collect(),
            Line::Include(include) => vec![include.to_string()],
            Line::Local(slug) => vec![format!("ROSTER {ours}/{slug}")],
            Line::Unusable(_) => Vec::new(),
        });
        let about =
            format!("A roster kept at [{}/rosters/{slug} {ours}].", self.base.settings.public_url);
        let story = json!([
            { "type": "paragraph", "id": "0000000000000001", "text": about },
            { "type": "roster", "id": "0000000000000002", "text": lines.collect::<Vec<_>>().join("\n") },
        ]);
        let journal = json!([{ "type": "create", "item": { "title": roster.title, "story": story }, "date": roster.read_at }]);
        Ok(serde_json::to_vec(
            &json!({ "title": roster.title, "story": story, "journal": journal }),
        )?)
    }
}
