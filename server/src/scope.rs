//! Which part of the river is asked for. Pages, feeds, the API and live streams share one query string.

use std::{collections::HashSet, fmt::Display, str::FromStr};

use axum::{extract::FromRequestParts, http::request::Parts};
use protocol::{Host, ItemKind, feeds::Source, listings::Peer, search::Query, text};
use store::Filter;

use crate::{context::Context, failure::Failure, rosters::RosterName, visitor::Visitor};

const MOST_SITES: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RiverQuery {
    pub sites: Vec<Host>,
    pub roster: Option<RosterName>,
    pub peers: Option<Host>,
    pub kind: Option<ItemKind>,
    pub forked_from: Option<Host>,
    pub mentions: Option<Host>,
    pub q: Option<String>,
    pub before: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub title: String,
    pub filter: Filter,
    /// Of its RSS.
    pub feed_path: String,
}

/// The values of one parameter. An empty one, as a form sends it, is none.
pub(crate) fn parameters<T: FromStr<Err: Display>>(
    query: &str,
    name: &str,
) -> Result<Vec<T>, Failure> {
    let given = form_urlencoded::parse(query.as_bytes())
        .filter(|(key, value)| key == name && !value.trim().is_empty());
    given
        .map(|(_, value)| {
            value.trim().parse().map_err(|error| Failure::bad_request(format!("{name}: {error}")))
        })
        .collect()
}

pub(crate) fn parameter<T: FromStr<Err: Display>>(
    query: &str,
    name: &str,
) -> Result<Option<T>, Failure> {
    Ok(parameters(query, name)?.pop())
}

impl RiverQuery {
    pub fn parse(query: &str) -> Result<Self, Failure> {
        let mut sites: Vec<Host> = parameters(query, "site")?;
        sites.sort();
        sites.dedup();
        if sites.len() > MOST_SITES {
            return Err(Failure::bad_request(format!(
                "site: at most {MOST_SITES} can be named; a roster takes more"
            )));
        }
        Ok(Self {
            sites,
            roster: parameter(query, "roster")?,
            peers: parameter(query, "peers")?,
            kind: parameter(query, "kind")?,
            forked_from: parameter(query, "forked_from")?,
            mentions: parameter(query, "mentions")?,
            q: parameter::<String>(query, "q")?
                .map(|typed| text::printable(&typed).chars().take(300).collect()),
            before: parameter(query, "before")?,
        })
    }

    /// Without `before`, and without the question mark.
    pub fn query_string(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.sites.iter().map(|site| ("site", site.as_str())));
        let others = [
            ("roster", self.roster.as_ref().map(ToString::to_string)),
            ("peers", self.peers.as_ref().map(ToString::to_string)),
            ("kind", self.kind.map(|kind| kind.to_string())),
            ("forked_from", self.forked_from.as_ref().map(ToString::to_string)),
            ("mentions", self.mentions.as_ref().map(ToString::to_string)),
            ("q", self.q.clone()),
        ];
        query
            .extend_pairs(others.into_iter().filter_map(|(name, value)| Some((name, value?))))
            .finish()
    }

    fn feed_path(&self) -> String {
        match self.sites.as_slice() {
            [site] if !self.query_string().contains('&') => Source::feed_path(site),
            _ => self.river_feed_path(),
        }
    }

    /// The one spelling of this river's RSS address, under which the hub knows it.
    pub(crate) fn river_feed_path(&self) -> String {
        let query = self.query_string();
        match (&self.roster, &self.peers) {
            _ if query.is_empty() => "/river.xml".into(),
            _ if query.contains('&') => format!("/river.xml?{query}"),
            (Some(RosterName::Local(slug)), _) => format!("/rosters/{slug}/roster.xml"),
            (Some(RosterName::Wiki(page)), _) => format!("/{page}/roster.xml"),
            (_, Some(host)) => format!("/{host}/peers.xml"),
            _ => format!("/river.xml?{query}"),
        }
    }
}

impl<S: Sync> FromRequestParts<S> for RiverQuery {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Self::parse(parts.uri.query().unwrap_or_default())
    }
}

impl Context {
    pub async fn scope(&self, query: &RiverQuery, visitor: Visitor) -> Result<Scope, Failure> {
        self.scope_for(query, Some(visitor)).await
    }

    /// Without a visitor it goes by what is stored: nothing is fetched, and no roster counts as asked for.
    pub(crate) async fn scope_for(
        &self,
        query: &RiverQuery,
        visitor: Option<Visitor>,
    ) -> Result<Scope, Failure> {
        let mut lists: Vec<(String, Vec<Host>)> = Vec::new();
        if let Some(name) = &query.roster {
            let roster = self.roster_for(name, visitor).await?;
            let title =
                if roster.row.is_local { roster.row.title } else { format!("Roster from {name}") };
            lists.push((title, roster.members.into_iter().map(|member| member.host).collect()));
        }
        if let Some(host) = &query.peers {
            lists.push((format!("Peers of {host}"), self.peers_for(host, visitor).await?));
        }
        match query.sites.as_slice() {
            [] => {}
            [site] => lists.push((site.to_string(), vec![site.clone()])),
            sites => lists.push((text::counted(sites.len(), "wiki"), sites.to_vec())),
        }
        let (mut titles, lists): (Vec<String>, Vec<Vec<Host>>) = lists.into_iter().unzip();
        titles.extend(query.forked_from.iter().map(|host| format!("Forks of {host}")));
        titles.extend(query.mentions.iter().map(|host| format!("Forks and references of {host}")));
        titles.extend(query.q.iter().map(|typed| format!("Search for “{typed}”")));
        titles.extend(query.kind.map(|kind| format!("Pages {kind}")));
        let named = lists.iter().flatten().chain(&query.forked_from).chain(&query.mentions);
        let mut filter = Filter {
            aliases: self.store.aliases(&named.cloned().collect::<Vec<_>>()).await?,
            kind: query.kind,
            forked_from: query.forked_from.clone(),
            mentions: query.mentions.clone(),
            query: query.q.as_deref().map(Query::parse),
            ..Filter::default()
        };
        filter.sites = lists.into_iter().reduce(|mut kept, other| {
            let other: HashSet<&Host> = other.iter().map(|host| filter.home_of(host)).collect();
            kept.retain(|host| other.contains(filter.home_of(host)));
            kept
        });
        let title =
            if titles.is_empty() { "Federated Wiki River".into() } else { titles.join(" · ") };
        Ok(Scope { title, filter, feed_path: query.feed_path() })
    }

    /// The wikis beside this one on its farm, itself included.
    pub async fn peers(&self, host: &Host, visitor: Visitor) -> Result<Vec<Host>, Failure> {
        self.peers_for(host, Some(visitor)).await
    }

    async fn peers_for(&self, host: &Host, visitor: Option<Visitor>) -> Result<Vec<Host>, Failure> {
        let site = match visitor {
            Some(visitor) => self.admit(host, visitor).await?,
            None => self.known_wiki(host).await?,
        };
        let host = &site.host;
        let mut roll = self.store.peers(host).await?;
        if roll.is_none() && visitor.is_some() {
            // Its farm's turn may be hours away.
            self.ask_for_roll(&site).await;
            roll = self.store.peers(host).await?;
        }
        Ok(roll.map_or_else(
            || vec![host.clone()],
            |roll| roll.into_iter().map(|Peer { host, .. }| host).collect(),
        ))
    }
}
