//! A wiki's page, as its sitemap lists it.

use protocol::{Host, Slug, Timestamp};

entity!(
    /// Its content is in `versions`.
    "pages" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        pub site_id: i64,
        pub slug: Slug,
        pub title: String,
        /// In the last sitemap.
        pub listed: bool,
        /// It was unlisted, missing or private, and its wiki has not served it since.
        pub gone: bool,
        pub entry_fingerprint: i64,
        /// As it came.
        pub entry_date: Option<String>,
        /// The `entry_date` that it had when it was last stored, or else first listed.
        pub stored_date: Option<String>,
        /// Set while the page waits to be fetched. The highest goes first.
        pub fetch_rank: Option<Timestamp>,
        pub fetch_after: Option<Timestamp>,
        pub attempts: i32,
        pub problem: Option<String>,
        pub updated_at: Timestamp,
        /// The site that this copy was forked from.
        pub origin: Option<Host>,
        /// Its latest item.
        pub item_id: Option<i64>,
        pub version_id: Option<i64>,
        pub search_position: Option<i64>,
        /// Kept until the page is fetched.
        pub synopsis: String,
        /// The same for a page and its copies. Set once it is in the index.
        pub family: Option<i64>,
        pub forked_at: Option<Timestamp>,
    }
);
