//! Writes each kind of feed from stored data.

use protocol::{
    Host,
    feeds::{
        Entry, Source, opml, paths,
        river::River,
        rss::{self, Channel, SITE_FEED_LENGTH, Subject},
    },
};
use store::Filter;

use super::{
    Feeds,
    address::{Address, Format},
    entries::Body,
};
use crate::{base::Result, river::RiverQuery};

pub struct Feed {
    pub bytes: Vec<u8>,
    /// The `Link` header that names the hub. Only a public feed has one, and the hub is notified
    /// only of such feeds.
    pub link_header: Option<String>,
}

impl From<Vec<u8>> for Feed {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, link_header: None }
    }
}

impl Feed {
    fn rss(channel: &Channel<'_>, entries: &[Entry]) -> Result<Self> {
        Ok(Self { bytes: rss::write(channel, entries)?, link_header: channel.link_header() })
    }
}

impl Feeds {
    pub(super) async fn stored(&self, address: &Address) -> Result<Feed> {
        let public_url = &self.base.settings.public_url;
        let bytes = match address {
            Address::Site(host) => return self.site_feed(host).await,
            Address::AllWikis { active_only } => {
                opml::write(&self.all_wikis(*active_only).await?, public_url)?
            }
            Address::River { query, format: Format::Opml, .. } => {
                opml::write(&self.reading_list(query).await?, public_url)?
            }
            Address::River { query, format, is_full } => {
                return self.river_feed(query, format, *is_full).await;
            }
            Address::Digest { query, cadence } => self.digest_feed(query, *cadence).await?,
            Address::Members { roster, is_csv: true } => self.members_table(roster).await?,
            Address::Members { roster, is_csv: false } => {
                let query = RiverQuery { roster: Some(roster.clone()), ..RiverQuery::default() };
                let list = opml::ReadingList {
                    has_folders: true,
                    is_strict: true,
                    ..self.reading_list(&query).await?
                };
                opml::write(&list, public_url)?
            }
            Address::WikiPage(slug) => self.wiki_site.page(slug).await?.json()?,
            Address::KeptCopy(item_id) => self.pages.kept_copy(*item_id).await?,
            Address::Sitemap => self.wiki_site.sitemap().await?,
        };
        Ok(bytes.into())
    }

    async fn site_feed(&self, host: &Host) -> Result<Feed> {
        let site = self.admission.known_wiki(host).await?;
        let sites = vec![host.clone()];
        let aliases = self.base.store.aliases(std::slice::from_ref(host)).await?;
        let filter = Filter { sites: Some(sites), aliases, ..Filter::default() };
        let entries = self.entries(filter, SITE_FEED_LENGTH, Body::News).await?;
        let source = Source { host: site.identity.host, scheme: site.identity.scheme };
        let channel = Channel {
            subject: Subject::Site(&source),
            public_url: &self.base.settings.public_url,
            path: &paths::site(host),
            hub: self.base.settings.hub.as_ref(),
        };
        Feed::rss(&channel, &entries)
    }

    async fn river_feed(&self, query: &RiverQuery, format: &Format, is_full: bool) -> Result<Feed> {
        let settings = &self.base.settings;
        let scope = self.rivers.scope(query).await?;
        let body = match format {
            _ if is_full => Body::WholePage,
            Format::Rss => Body::News,
            _ => Body::Opening,
        };
        let entries = self.entries(scope.filter, settings.feeds.river_limit, body).await?;
        let river = || River::new(&scope.title, &settings.public_url, &entries);
        Ok(match format {
            Format::Jsonp(callback) => river().jsonp(callback)?.into(),
            Format::Csv => river().csv()?.into(),
            Format::Json | Format::Opml => river().json()?.into(),
            Format::Rss => {
                let link = format!("{}/?{}", settings.public_url, query.query_string());
                let mut path = query.river_feed_path();
                if is_full {
                    path += if path.contains('?') { "&full=1" } else { "?full=1" };
                }
                let channel = Channel {
                    subject: Subject::River {
                        title: &scope.title,
                        link: link.trim_end_matches('?'),
                    },
                    public_url: &settings.public_url,
                    path: &path,
                    hub: settings.hub.as_ref().filter(|_| scope.is_public && !is_full),
                };
                Feed::rss(&channel, &entries)?
            }
        })
    }
}
