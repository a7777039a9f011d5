//! An item of the river, and why it may be hidden.

use protocol::{Host, ItemKind, SafeHtml, Slug, Timestamp};

entity!(
    /// A page being created, edited or forked.
    "items" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        /// The item's public id, which never changes.
        pub guid: String,
        pub site_id: i64,
        /// The item's page. An alias's items point at the canonical host's pages, and so are hidden
        /// or erased with them.
        pub page_id: i64,
        pub slug: Slug,
        pub title: String,
        pub kind: ItemKind,
        pub forked_from: Option<Host>,
        /// The time of the edit, from the journal.
        pub at: Timestamp,
        pub found_at: Timestamp,
        /// The river's sort key: a time in the high bits, and a tie-breaker in the low ones.
        pub position: i64,
        /// The sequence number of the item's last change that live readers were told of.
        pub seq: Option<i64>,
        /// A bit for each reason not to show the item. The bits are the constants below.
        pub hidden: i32,
        /// Whether the item belongs in the feeds, now or once it has text.
        pub feedable: bool,
        pub in_feeds: bool,
        /// When the item enters the feeds even if it still has no text.
        pub settle_at: Option<Timestamp>,
        /// The story item whose picture goes with the text.
        pub picture: Option<String>,
        /// The hosts that the item forks or newly references, separated by spaces.
        pub mentioned: String,
        pub opening: SafeHtml,
        /// The paragraph that changed.
        pub excerpt: Option<SafeHtml>,
        /// The item's `Change`s as JSON. If this is `None` but the word counts are set, the changes
        /// are worked out from the page's journal.
        pub changes: Option<String>,
        /// For an alias's item, the canonical host's item that reports the same edits.
        pub same_as: Option<i64>,
        /// For a fork with no edits of its own, the edition that it copied, or 0 if that is not
        /// known.
        pub untouched: Option<i64>,
        /// How many words `changes` adds. `words_removed` counts those that it removes.
        pub words_added: Option<i32>,
        pub words_removed: Option<i32>,
        /// The index in the journal of the first action that the item reports. It is `None` for
        /// items from an earlier release.
        pub first_action: Option<i32>,
        /// The date of the last action that the item reports, as the wiki gave it.
        pub last_action_at: Option<Timestamp>,
    }
);

/// The item's page is unlisted, missing or private.
pub const PAGE_GONE: i32 = 1;
/// The item's site is private or blocked.
pub const SITE_WITHHELD: i32 = 2;
/// The operator has hidden the item.
pub const BY_OPERATOR: i32 = 4;
/// The item is an alias's duplicate of one of the canonical host's items.
pub const DUPLICATE: i32 = 8;
/// The item belongs to an alias whose canonical host is private or blocked.
pub const CANONICAL_WITHHELD: i32 = 16;
/// The item's page no longer has the actions that the item reports.
pub const ACTIONS_LOST: i32 = 32;
/// The edits that the item reports were undone.
pub const UNDONE: i32 = 64;
