//! An item of the river, and why it may be hidden.

use protocol::{Host, ItemKind, SafeHtml, Slug, Timestamp};

entity!(
    /// A page being created, edited or forked.
    "items" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        /// The id that the world sees. It never changes.
        pub guid: String,
        pub site_id: i64,
        /// An alias's items hang on the pages of its home, and so leave with them.
        pub page_id: i64,
        pub slug: Slug,
        pub title: String,
        pub kind: ItemKind,
        pub forked_from: Option<Host>,
        /// Its own time, from the journal.
        pub at: Timestamp,
        pub found_at: Timestamp,
        /// Orders the river: a time in the high bits, and a tie-breaker in the low ones.
        pub position: i64,
        /// Of its last change that live readers were told of.
        pub seq: Option<i64>,
        /// A bit for each reason not to show it.
        pub hidden: i32,
        pub feedable: bool,
        pub in_feeds: bool,
        /// When it enters the feeds even without text.
        pub settle_at: Option<Timestamp>,
        /// The story item whose picture goes with the text.
        pub picture: Option<String>,
        /// The hosts that it forks or newly references, between spaces.
        pub mentioned: String,
        pub opening: SafeHtml,
        /// The paragraph that changed.
        pub excerpt: Option<SafeHtml>,
        /// JSON: its `Change`s. If it has a size and none of these, its page's journal tells them.
        pub changes: Option<String>,
        /// For an alias's item: the one that tells of the same edits under the wiki's own name.
        pub same_as: Option<i64>,
        /// For a fork with no edits of its own: the edition that it copied, or 0 if that is not known.
        pub untouched: Option<i64>,
        /// The size of `changes`.
        pub words_added: Option<i32>,
        pub words_removed: Option<i32>,
        /// The position in the journal of the first action that it tells. An earlier release did not note it.
        pub first_action: Option<i32>,
        /// The date of the last action that it tells, as the wiki gave it.
        pub last_action_at: Option<Timestamp>,
    }
);

pub const PAGE_GONE: i32 = 1;
pub const SITE_WITHHELD: i32 = 2;
pub const BY_OPERATOR: i32 = 4;
pub const TOLD_TWICE: i32 = 8;
pub const CANONICAL_WITHHELD: i32 = 16;
/// Its page no longer has its actions.
pub const ACTIONS_LOST: i32 = 32;
pub const UNDONE: i32 = 64;
