//! What is kept of a wiki's page.

use protocol::{Host, Slug, Timestamp, sitemap::Entry};

/// Grows when a release needs more from pages. Its migration then has the older ones read again.
pub const READER: i32 = 1;

entity!(
    /// A wiki page, as its sitemap lists it and as it was last read.
    "pages" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        pub site_id: i64,
        pub slug: Slug,
        pub title: String,
        /// In the last sitemap.
        pub listed: bool,
        /// Unlisted, or listed but missing.
        pub gone: bool,
        pub entry_fingerprint: i64,
        /// As it came.
        pub entry_date: Option<String>,
        /// Set while the page waits to be read. The highest goes first.
        pub read_rank: Option<Timestamp>,
        pub read_after: Option<Timestamp>,
        /// Whether the awaited reading is news, rather than part of the archive.
        pub is_news: bool,
        /// Its entry changed but not its date, so the reading is news only if its journal has grown.
        pub kept_its_date: bool,
        pub attempts: i32,
        pub problem: Option<String>,
        pub fingerprint: Option<i64>,
        pub updated_at: Timestamp,
        /// The site that this copy was forked from.
        pub origin: Option<Host>,
        /// Its latest item.
        pub item_id: Option<i64>,
        pub search_place: Option<i64>,
        /// The hosts of its references, between spaces.
        pub referenced: String,
        /// Kept until the page is read.
        pub synopsis: String,
        pub text: String,
        /// The [`READER`] that last read it.
        pub reader: i32,
        /// The same for a page and its copies. Set once it is in the index.
        pub family: Option<i64>,
        pub forked_at: Option<Timestamp>,
    }
);

impl Model {
    /// Whether its next reading is only for what an older release did not keep, and so changes no item.
    pub fn awaits_rereading(&self) -> bool {
        self.reader < READER && self.fingerprint.is_some() && !self.is_news
    }

    /// What `kept_its_date` is to be, now that the sitemap has this changed entry.
    pub fn keeps_its_date(&self, entry: &Entry) -> bool {
        let awaits_a_new_date = self.is_news && !self.kept_its_date;
        self.item_id.is_some() && self.entry_date == entry.date_text && !awaits_a_new_date
    }
}
