//! A wiki's page, as its sitemap lists it.

use protocol::{Host, Slug, Timestamp};

entity!(
    /// An entry of a sitemap. The page's content is in `versions`.
    "pages" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        pub site_id: i64,
        pub slug: Slug,
        pub title: String,
        /// Whether the page was in the last sitemap.
        pub listed: bool,
        /// Whether the page was unlisted, missing or private, and its wiki has not served it since.
        pub gone: bool,
        pub entry_fingerprint: i64,
        /// The entry's date, exactly as the sitemap gave it.
        pub entry_date: Option<String>,
        /// The `entry_date` that the page had when it was last stored, or else when it was first
        /// listed.
        pub stored_date: Option<String>,
        /// The page's priority while it waits to be fetched. The highest goes first.
        pub fetch_rank: Option<Timestamp>,
        pub fetch_after: Option<Timestamp>,
        pub attempts: i32,
        pub problem: Option<String>,
        pub updated_at: Timestamp,
        /// The site that this copy was forked from.
        pub origin: Option<Host>,
        /// The id of the page's latest item.
        pub item_id: Option<i64>,
        pub version_id: Option<i64>,
        /// The position under which the page is filed in the search index.
        pub search_position: Option<i64>,
        /// The sitemap's synopsis, which is kept until the page is fetched.
        pub synopsis: String,
        /// An id that a page shares with its copies. It is set when the page is indexed.
        pub family: Option<i64>,
        pub forked_at: Option<Timestamp>,
    }
);
