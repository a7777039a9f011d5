//! Reads NodeInfo, the document in which a fediverse instance describes itself.

use serde::Deserialize;

use crate::{
    Malformed,
    json::{self, Field},
};

/// This limit is several times what the largest real instance reports.
const MOST_USERS: i64 = 20_000_000;
const MOST_POSTS: i64 = 2_000_000_000;
/// This limit is more than the busiest bot has written.
const MOST_POSTS_A_USER: i64 = 5_000_000;
const MOST_LINKS: usize = 4;

/// What `/.well-known/nodeinfo` holds.
#[derive(Debug, PartialEq)]
pub enum WellKnown {
    /// Addresses of the document, the newest schema first.
    Links(Vec<String>),
    Document(NodeInfo),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeInfo {
    /// The name of the server software, in lower case.
    pub software: String,
    pub version: Option<String>,
    pub title: Option<String>,
    pub open_registrations: Option<bool>,
    pub users: Option<i64>,
    pub active_users: Option<i64>,
    pub posts: Option<i64>,
    pub opted_out: bool,
}

/// Every key that we read. One struct serves for all levels of the document.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Fields<'a> {
    links: Field<'a>,
    rel: Field<'a>,
    href: Field<'a>,
    software: Field<'a>,
    name: Field<'a>,
    version: Field<'a>,
    open_registrations: Field<'a>,
    usage: Field<'a>,
    users: Field<'a>,
    total: Field<'a>,
    active_month: Field<'a>,
    local_posts: Field<'a>,
    metadata: Field<'a>,
    instance: Field<'a>,
    node_name: Field<'a>,
    site: Field<'a>,
    private: Field<'a>,
    #[serde(rename = "hide_in_statistics")]
    hide_in_statistics: Field<'a>,
}

fn fields(field: Field<'_>) -> Fields<'_> {
    field.object().unwrap_or_default()
}

impl Fields<'_> {
    fn opts_out(&self) -> bool {
        [self.private, self.hide_in_statistics].iter().any(|flag| flag.flag() == Some(true))
    }
}

impl WellKnown {
    pub fn parse(body: &[u8]) -> Result<Self, Malformed> {
        let json = json::body_text(body)?;
        let top: Fields = json::document(&json, "NodeInfo")?;
        if !top.software.raw().is_empty() {
            return NodeInfo::read(&top).map(Self::Document);
        }
        let read_link = |link| {
            let link = fields(link);
            let schema = link
                .rel
                .text()?
                .split_once("://nodeinfo.diaspora.software/ns/schema/")?
                .1
                .to_owned();
            Some((schema, link.href.text()?))
        };
        let mut links = top.links.elements(32, read_link);
        links.extend(read_link(top.links));
        links.sort_by(|(a, _), (b, _)| b.cmp(a));
        // Some servers send an empty list to say that their statistics are turned off.
        if links.is_empty() && top.links.raw().split_whitespace().collect::<String>() != "[]" {
            return Err(Malformed::Shape("NodeInfo: it links to no schema"));
        }
        Ok(Self::Links(links.into_iter().map(|(_, href)| href).take(MOST_LINKS).collect()))
    }
}

impl NodeInfo {
    pub fn parse(body: &[u8]) -> Result<Self, Malformed> {
        Self::read(&json::document(&json::body_text(body)?, "NodeInfo")?)
    }

    fn read(top: &Fields<'_>) -> Result<Self, Malformed> {
        let software = fields(top.software);
        let usage = fields(top.usage);
        let metadata = fields(top.metadata);
        let users = fields(usage.users);
        Ok(Self {
            software: software
                .name
                .line(40)
                .ok_or(Malformed::Shape("NodeInfo: it names no software"))?
                .to_lowercase(),
            version: software.version.line(80),
            title: [fields(top.instance).name, metadata.node_name, metadata.name]
                .iter()
                .find_map(|name| name.line(120)),
            open_registrations: top.open_registrations.flag(),
            users: users.total.integer(),
            active_users: users.active_month.integer(),
            posts: usage.local_posts.integer(),
            opted_out: top.opts_out() || metadata.opts_out() || fields(metadata.site).opts_out(),
        })
    }

    /// Returns the reason why the counts are implausible, if they are.
    pub fn implausibility(&self) -> Option<&'static str> {
        let counts = [self.users, self.active_users, self.posts];
        if counts.iter().flatten().any(|count| *count < 0) {
            Some("a count is negative")
        } else if self.users.max(self.active_users) > Some(MOST_USERS) {
            Some("it claims more users than any instance has")
        } else if self.posts > Some(MOST_POSTS) {
            Some("it claims more posts than any instance has")
        } else if self.users.is_some_and(|users| self.active_users > Some(2 * users + 10)) {
            Some("it claims far more active users than it has users")
        } else if self
            .users
            .is_some_and(|users| self.posts > Some(MOST_POSTS_A_USER * users.max(1)))
        {
            Some("it claims far more posts than its users could have written")
        } else if self.software == "gotosocial" && self.users > Some(10_000) {
            Some("GoToSocial can report random counts on purpose")
        } else {
            None
        }
    }
}

/// Whether a server's site settings (GNU social's, Friendica's, Hubzilla's) opt out.
pub fn settings_opt_out(body: &[u8]) -> bool {
    let read = |json: &str| {
        json::document::<Fields>(json, "settings")
            .is_ok_and(|top| top.opts_out() || fields(top.site).opts_out())
    };
    json::body_text(body).is_ok_and(|json| read(&json))
}
