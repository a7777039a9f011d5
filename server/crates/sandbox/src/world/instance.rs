//! Fediverse instances: what they say of themselves, and whom they know.

use protocol::Host;
use serde_json::{Value, json};

use super::behaviour::Answer;

/// The version of WordPress that [`super::drill::Drill::ReleaseGoesDark`] silences.
pub const DOOMED_RELEASE: &str = "6.7.2-RC1-59780";

#[derive(Clone, Debug, Default)]
pub struct Instance {
    pub software: String,
    pub version: String,
    pub title: String,
    pub open_registrations: bool,
    pub users: i64,
    pub posts: i64,
    /// The instances that this one knows, served in the shape and at the path that its software
    /// uses.
    pub peers: Vec<Host>,
}

impl Instance {
    pub fn running(software: &str, version: &str) -> Self {
        let (software, version) = (software.to_owned(), version.to_owned());
        Self { software, version, users: 12, posts: 340, ..Self::default() }
    }

    pub(crate) fn is_doomed(&self) -> bool {
        self.software == "wordpress" && self.version == DOOMED_RELEASE
    }

    pub(crate) fn answer(&self, origin: &str, path: &str, query: &str) -> Answer {
        let peers = self.peers.iter().map(Host::as_str);
        let document = match (self.software.as_str(), path) {
            (_, "/") => return Answer::text(format!("{}, a simulated instance", self.title)),
            (_, "/.well-known/nodeinfo") => json!({"links": [{
                "rel": "http://nodeinfo.diaspora.software/ns/schema/2.0",
                "href": format!("{origin}/nodeinfo/2.0"),
            }]}),
            (_, "/nodeinfo/2.0") => self.nodeinfo(),
            ("lemmy", "/api/v3/federated_instances") => {
                let linked: Value = peers.map(|domain| json!({"domain": domain})).collect();
                json!({"federated_instances": {"linked": linked}})
            }
            ("peertube", "/api/v1/server/followers") => self.follows("follower", query),
            ("peertube", "/api/v1/server/following") => self.follows("following", query),
            ("lemmy" | "peertube" | "wordpress", _) => return Answer::status(404),
            (_, "/api/v1/instance/peers") => peers.collect(),
            _ => return Answer::status(404),
        };
        Answer::json(document.to_string())
    }

    fn nodeinfo(&self) -> Value {
        json!({
            "version": "2.0",
            "software": {"name": self.software, "version": self.version},
            "protocols": ["activitypub"],
            "openRegistrations": self.open_registrations,
            "usage": {
                "users": {"total": self.users, "activeMonth": (self.users + 3) / 4},
                "localPosts": self.posts,
            },
            "metadata": {"nodeName": self.title},
        })
    }

    /// Returns one page of PeerTube's list of followers or followed instances.
    fn follows(&self, role: &str, query: &str) -> Value {
        let number = |key: &str| {
            let mut fields = form_urlencoded::parse(query.as_bytes());
            fields.find(|(name, _)| name == key)?.1.parse::<usize>().ok()
        };
        let start = number("start").unwrap_or(0);
        let count = number("count").unwrap_or(15).min(100);
        let page = self.peers.iter().skip(start).take(count);
        let data: Value = page.map(|host| json!({role: {"host": host.as_str()}})).collect();
        json!({"total": self.peers.len(), "data": data})
    }
}
