//! A site as one row.

use policy::site::{Facts, Health, Identity, InstanceFacts, Pings, Site, SiteSchedule, WikiFacts};
use protocol::{Fault, FoundBy, Host, Scheme, SiteKind, SiteState, Timestamp};
use sea_orm::sea_query::ValueType;
use serde::{Deserialize, Deserializer, de};

entity!(
    /// The columns are explained on [`Site`].
    #[derive(Deserialize)]
    "sites" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        #[serde(deserialize_with = "as_stored")]
        pub host: Host,
        pub kind: SiteKind,
        pub domain: String,
        pub peer_group: String,
        pub scheme: Scheme,
        pub candidate: bool,
        pub found_by: FoundBy,
        pub found_via: Option<String>,
        pub added_at: Timestamp,

        pub state: SiteState,
        pub prior_state: SiteState,
        pub state_since: Timestamp,
        pub active: bool,
        /// The site's lane, which is derived on every save for the index of due sites.
        pub lane: i32,
        pub next_check_at: Timestamp,
        pub interval_ms: i64,
        pub reasons: String,
        pub pinned_ms: Option<i64>,
        pub wait_until: Option<Timestamp>,
        pub gave_way: bool,
        pub throttled_at: Option<Timestamp>,
        pub awaited_until: Option<Timestamp>,
        pub watched_until: Option<Timestamp>,
        pub pinged_at: Option<Timestamp>,
        pub pinged_slugs: Option<String>,
        pub false_pings: i32,
        pub ping_proved_at: Option<Timestamp>,

        pub failures: i32,
        pub troubled_since: Option<Timestamp>,
        pub checked_at: Option<Timestamp>,
        pub answered_at: Option<Timestamp>,
        pub check_error: Option<String>,
        pub page_error: Option<String>,
        #[serde(deserialize_with = "as_stored")]
        pub fault: Option<Fault>,
        pub address: Option<String>,
        pub refused_address: Option<String>,
        pub response_ms: Option<i64>,
        pub recent_checks: String,
        pub incident_id: Option<i64>,

        pub etag: Option<String>,
        pub last_modified: Option<String>,
        pub first_fetched_at: Option<Timestamp>,
        pub changed_at: Option<Timestamp>,
        pub active_ms: i64,
        pub pages: i64,
        pub fetch_rank: Option<Timestamp>,
        pub fetch_after: Option<Timestamp>,
        pub flag_fetched_at: Option<Timestamp>,
        pub feeds_from: Option<Timestamp>,
        pub river_seq: i64,

        pub software: Option<String>,
        pub version: Option<String>,
        pub title: Option<String>,
        /// The title in lower case, for searching. It is derived on every save.
        pub folded_title: Option<String>,
        pub open_registrations: Option<bool>,
        pub users: Option<i64>,
        pub active_users: Option<i64>,
        pub posts: Option<i64>,
        pub doubt: Option<String>,
        pub document_url: Option<String>,
        #[serde(deserialize_with = "as_stored")]
        pub alias_of: Option<Host>,
        pub peers_fetched_at: Option<Timestamp>,
    }
);

/// Deserializes a value as if it were read from a row, without validating it again.
pub(crate) fn as_stored<'de, D: Deserializer<'de>, T: ValueType>(json: D) -> Result<T, D::Error> {
    T::try_from(Value::String(Deserialize::deserialize(json)?)).map_err(de::Error::custom)
}

/// Generates the conversions between a row and a [`Site`], in both directions. Each column is named
/// once, under the part of the site that it belongs to.
macro_rules! parts {
    ($($part:ident: $type:ident { $($column:ident)+ $(; $($inner:ident)+)? })+ => $($whole:ident)+) => {
        impl From<Model> for Site {
            fn from(row: Model) -> Self {
                $(let $part = $type { $($column: row.$column,)+ $($($inner,)+)? };)+
                Self { $($whole),+ }
            }
        }

        impl From<&Site> for Model {
            #[allow(clippy::clone_on_copy, reason = "some columns are text")]
            fn from(site: &Site) -> Self {
                let Site { $($whole),+ } = site;
                $($($(let $inner = &$part.$inner;)+)?)+
                Self { $($($column: $part.$column.clone(),)+)+ lane: site.lane() as i32, folded_title: site.facts.instance.title.as_deref().map(str::to_lowercase) }
            }
        }
    };
}

parts! {
    identity: Identity { id host kind domain peer_group scheme candidate found_by found_via added_at }
    pings: Pings { pinged_at pinged_slugs false_pings ping_proved_at }
    schedule: SiteSchedule {
        active next_check_at interval_ms reasons pinned_ms wait_until gave_way throttled_at
        awaited_until watched_until fetch_rank fetch_after flag_fetched_at peers_fetched_at; pings
    }
    health: Health {
        state prior_state state_since failures troubled_since checked_at answered_at check_error
        page_error fault address refused_address response_ms recent_checks incident_id
    }
    wiki: WikiFacts { active_ms pages feeds_from river_seq }
    instance: InstanceFacts {
        software version title open_registrations users active_users posts doubt document_url
    }
    facts: Facts { etag last_modified first_fetched_at changed_at alias_of; wiki instance }
    => identity schedule health facts
}
