//! What fetching a wiki or an instance has revealed about it.

use protocol::{Host, Timestamp};

use crate::schedule::Habit;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// When the site's sitemap or NodeInfo was first fetched.
    pub first_fetched_at: Option<Timestamp>,
    pub changed_at: Option<Timestamp>,
    /// The wiki that this is another name of, or the instance whose NodeInfo it merely points to.
    pub alias_of: Option<Host>,
    pub wiki: WikiFacts,
    pub instance: InstanceFacts,
}

/// The facts that only a wiki has. They are empty for an instance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WikiFacts {
    /// The stored value of the wiki's [`Habit`].
    pub active_ms: i64,
    pub pages: i64,
    /// For an imported wiki, pages older than this stay out of the feeds.
    pub feeds_from: Option<Timestamp>,
    /// The sequence number of the last change to its items.
    pub river_seq: i64,
}

/// The facts that only an instance has. They are empty for a wiki.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InstanceFacts {
    pub software: Option<String>,
    pub version: Option<String>,
    pub title: Option<String>,
    pub open_registrations: Option<bool>,
    pub users: Option<i64>,
    pub active_users: Option<i64>,
    pub posts: Option<i64>,
    /// Why its counts are left out of the totals.
    pub doubt: Option<String>,
    pub document_url: Option<String>,
}

impl Facts {
    pub fn habit(&self) -> Habit {
        Habit { active_ms: self.wiki.active_ms }
    }

    /// Notes an edit, for the schedule.
    pub fn edited(&mut self, at: Timestamp) {
        if Some(at) > self.changed_at {
            let pause = self.changed_at.replace(at).map(|last| at.since(last));
            self.wiki.active_ms = self.habit().with_edit(pause).active_ms;
        }
    }
}
