//! Gathering what a feed holds.

use protocol::{
    Host,
    feeds::{
        Entry, Source, opml,
        river::River,
        rss::{self, Channel, SITE_FEED_LENGTH, Subject},
    },
};
use store::Filter;

use super::{
    Feeds,
    address::{Address, Format},
};
use crate::{base::Result, river::RiverQuery};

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
            Address::Members { roster, is_csv: true } => self.members_table(roster).await,
            Address::Members { roster, is_csv: false } => {
                let query = RiverQuery { roster: Some(roster.clone()), ..RiverQuery::default() };
                let list =
                    opml::ReadingList { has_folders: true, ..self.reading_list(&query).await? };
                Ok(opml::write(&list, &self.base.settings.public_url)?)
            }
            Address::WikiPage(slug) => Ok(self.wiki_site.whole_page(slug).await?.json()?),
            Address::Sitemap => self.wiki_site.sitemap().await,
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
                let hub = self.base.settings.hub.as_ref().filter(|_| scope.is_public);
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
}
