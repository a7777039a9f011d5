//! Turns a river's query into its title and the filter that the store takes.

use std::collections::HashSet;

use protocol::{
    Host, SiteState,
    listings::Peer,
    reading::{Choice, FOLLOWING, ListId, MUTED, Reading},
    search::Query,
    text,
};
use store::Filter;

use super::{MOST_SITES, RiverQuery, Rivers};
use crate::base::{Error, Result, Viewer, without_permit};

#[derive(Clone, Debug)]
pub struct Scope {
    pub title: String,
    pub(crate) filter: Filter,
    /// The path of this river's RSS feed.
    pub feed_path: String,
    /// Whether this is the river of an unlisted roster, which search engines should not find.
    pub is_unlisted: bool,
    /// Whether the hub may be notified of this river's feed. A hub publishes each address, and an
    /// address with filters reveals what somebody follows or searches for.
    pub(crate) is_public: bool,
}

/// A stored reading without its marks, which are most of it.
#[derive(serde::Deserialize)]
struct Choices {
    choices: Vec<Choice>,
}

impl Rivers {
    /// Fetches whatever the query names that is not stored yet: a wiki roster, a wiki, or its
    /// farm's roll.
    pub async fn prepare(&self, viewer: Viewer, query: &RiverQuery) -> Result<()> {
        if let Some(name) = &query.roster {
            self.rosters.note_asked(viewer, name).await?;
        }
        match &query.peers {
            Some(host) => self.prepare_wiki(viewer, host).await,
            None => Ok(()),
        }
    }

    /// Admits a wiki, and fetches its roll now, since the scheduled fetch may be hours away.
    pub async fn prepare_wiki(&self, viewer: Viewer, host: &Host) -> Result<()> {
        let base = &self.base;
        let site = self.admission.admit(viewer, host).await?;
        if site.health.state == SiteState::Up && base.store.peers(&site.host).await?.is_none() {
            let ask = async {
                if let Ok(Ok(roll)) = base.client.roll(&site).await {
                    let _asked_again_in_its_turn =
                        base.store.save_roll(&site, roll, base.now()).await;
                }
            };
            without_permit(self.asked_for_roll.get_with_by_ref(&site.host, Box::pin(ask))).await;
        }
        Ok(())
    }

    /// Resolves a query from stored data only. [`Rivers::prepare`] fetches what is missing.
    pub async fn scope(&self, query: &RiverQuery) -> Result<Scope> {
        // Each filter is named, so that a new one cannot be forgotten here.
        let RiverQuery {
            sites,
            follows,
            mutes,
            roster,
            category,
            peers,
            kind,
            forked_from,
            mentions,
            concerning,
            q,
            slug,
            span,
            not_sites,
            hidden,
            before: _,
        } = query;
        let mut lists: Vec<(String, Vec<Host>)> = Vec::new();
        let mut is_unlisted = false;
        if let Some(name) = roster {
            let mut roster = self.rosters.stored(name).await?;
            let category = category.as_ref().map(|asked| roster.category(asked)).transpose()?;
            if let Some(name) = &category {
                roster.members.retain(|member| member.categories().any(|own| own == name));
            }
            is_unlisted = !roster.row.is_listed;
            let mut title =
                if roster.row.is_local { roster.row.title } else { format!("Roster from {name}") };
            title.extend(category.map(|category| format!(" · {category}")));
            lists.push((title, roster.members.into_iter().map(|member| member.host).collect()));
        }
        if let Some(host) = peers {
            lists.push((
                format!("Peers of {host}"),
                self.peers(&self.admission.known_wiki(host).await?.host).await?,
            ));
        }
        if let Some(id) = follows {
            lists.push(("Following".into(), self.list_of(id, FOLLOWING).await?));
        }
        let mut not_sites = not_sites.clone();
        if let Some(id) = mutes {
            not_sites.extend(self.list_of(id, MUTED).await?);
        }
        match sites.as_slice() {
            [] => {}
            [site] => lists.push((protocol::idn::readable(site.as_str()), vec![site.clone()])),
            sites => lists.push((text::counted(sites.len(), "wiki"), sites.to_vec())),
        }
        let (mut titles, lists): (Vec<String>, Vec<Vec<Host>>) = lists.into_iter().unzip();
        titles.extend(forked_from.iter().map(|host| format!("Forks of {host}")));
        titles.extend(mentions.iter().map(|host| format!("Forks and references of {host}")));
        titles.extend(concerning.iter().map(|host| format!("What concerns {host}")));
        titles.extend(q.iter().map(|typed| format!("Search for “{typed}”")));
        titles.extend(kind.map(|kind| format!("Pages {kind}")));
        titles.extend(slug.iter().map(|slug| format!("The page {slug}")));
        titles.extend(
            span.since.or(span.arrived).map(|edge| format!("Since {}", edge.words(span.zone))),
        );
        titles.extend(span.until.map(|edge| format!("Until {}", edge.words(span.zone))));
        let named = lists
            .iter()
            .flatten()
            .chain(forked_from)
            .chain(mentions)
            .chain(concerning)
            .chain(&not_sites);
        let mut filter = Filter {
            aliases: self.base.store.aliases(&named.cloned().collect::<Vec<_>>()).await?,
            kind: *kind,
            forked_from: forked_from.clone(),
            mentions: mentions.clone(),
            concerning: concerning.clone(),
            query: q.as_deref().map(Query::parse),
            span: *span,
            slug: slug.clone(),
            not_sites,
            hidden: hidden.clone(),
            ..Filter::default()
        };
        filter.sites = lists.into_iter().reduce(|mut kept, other| {
            let other: HashSet<&Host> =
                other.iter().map(|host| filter.canonical_of(host)).collect();
            kept.retain(|host| other.contains(filter.canonical_of(host)));
            kept
        });
        let title =
            if titles.is_empty() { "Federated Wiki River".into() } else { titles.join(" · ") };
        let is_public = !is_unlisted && !query.river_feed_path().contains('?');
        Ok(Scope { title, filter, feed_path: query.feed_path(), is_unlisted, is_public })
    }

    /// Returns the wikis that a stored reader follows, or those that they have muted.
    pub async fn list_of(&self, id: &ListId, kind: &str) -> Result<Vec<Host>> {
        let store = &self.base.store;
        let erased =
            || Error::not_found("no reader has this id: their reading may have been erased");
        let reader = store.reader(id.id()).await?.ok_or_else(erased)?;
        // A feed reader may be all that uses a reading.
        if self.base.now() > reader.used_at + 30 * policy::settings::DAY {
            let _noted_next_time = store.note_reading_used(&reader.id, self.base.now()).await;
        }
        let Choices { choices } = serde_json::from_str(&reader.reading)?;
        let reading = Reading { marks: None, choices };
        Ok(reading
            .chosen(kind)
            .into_iter()
            .flat_map(|(name, _)| name.parse())
            .take(MOST_SITES)
            .collect())
    }

    /// Returns the wikis on this wiki's roll, including itself. A wiki whose server has no plugin
    /// to serve a roll is its own only peer.
    pub(super) async fn peers(&self, host: &Host) -> Result<Vec<Host>> {
        let Some(roll) = self.base.store.peers(host).await? else { return Ok(vec![host.clone()]) };
        // On an open farm, every mistyped name is on the roll, with no pages.
        let empty: Vec<Host> =
            roll.iter().filter(|peer| peer.pages == 0).map(|peer| peer.host.clone()).collect();
        let known = self.base.store.wikis_named(&empty).await?;
        let is_real =
            |peer: &Peer| peer.pages != 0 || known.iter().any(|wiki| wiki.host == peer.host);
        Ok(roll.into_iter().filter(is_real).map(|peer| peer.host).collect())
    }
}
