//! What is kept of a page's content, and what it points at.

pub mod version {
    use protocol::{Completeness, Timestamp};

    entity!(
        /// A page as its wiki served it: the current one, or an earlier one that the operator keeps.
        "versions" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub id: i64,
            pub page_id: i64,
            pub site_id: i64,
            pub completeness: Completeness,
            /// The total size in bytes of `text`, `base` and `packed`.
            pub size: i64,
            /// The size in bytes of the page's JSON without pictures.
            pub length: i64,
            /// When another version replaced this one. It is `None` for the current version.
            pub replaced_at: Option<Timestamp>,
            /// `edition`, `sources` and `trail` come from the page's
            /// [`protocol::lineage::Lineage`]. `sources` holds hosts separated by spaces.
            pub edition: Option<i64>,
            pub sources: String,
            pub trail: Vec<u8>,
            /// For an earlier version, the fingerprints by which later fetches are compared with
            /// it, eight bytes each.
            pub trace: Option<Vec<u8>>,
            /// The plain text of a page that is too long to parse for a search snippet.
            pub text: Option<String>,
            /// The story as it was before the page's latest item, if the journal cannot rebuild it.
            pub base: Option<Vec<u8>>,
            /// The page itself, as a compressed [`protocol::source::Source`].
            pub packed: Vec<u8>,
        }
    );
}

pub mod picture {
    entity!(
        /// A picture, kept once however many pages have it.
        "pictures" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub hash: String,
            pub size: i64,
            pub bytes: Vec<u8>,
        }
    );
}

pub mod picture_use {
    entity!(
        /// A version's use of a picture. The picture is erased with its last use.
        "picture_uses" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub version_id: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub hash: String,
            pub site_id: i64,
            pub size: i64,
        }
    );
}

pub mod asset {
    use protocol::Timestamp;

    entity!(
        /// A picture that a version shows from the `/assets/` of its wiki, or of one that it came from.
        "assets" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub version_id: i64,
            /// The address as the page has it.
            #[sea_orm(primary_key, auto_increment = false)]
            pub address: String,
            pub site_id: i64,
            pub domain: String,
            /// The other wikis that may have it, separated by spaces.
            pub other_holders: String,
            /// The picture's hash, once it is kept.
            pub hash: Option<String>,
            /// The URL that served it, with its validators, and when it last did.
            pub url: Option<String>,
            pub etag: Option<String>,
            pub last_modified: Option<String>,
            pub seen_at: Option<Timestamp>,
            /// The pictures that had this address before, oldest first, as `SEEN_AT:HASH` separated
            /// by spaces.
            pub replaced: String,
            /// Whether it or its page has left its wiki, and it has not been served since.
            pub is_withheld: bool,
            /// How many fetches in a row have found nothing.
            pub attempts: i32,
            /// When it is next asked for. That is never while its page is withheld.
            pub due_at: Option<Timestamp>,
        }
    );
}

pub mod edit_session {
    use protocol::{Host, ItemKind};

    entity!(
        /// A [`protocol::sessions::EditSession`] that happened on the page's own wiki.
        "edit_sessions" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub site_id: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub at: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub page_id: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub first_action: i32,
            pub began_at: i64,
            pub kind: ItemKind,
            pub forked_from: Option<Host>,
            pub words_added: i32,
            pub words_removed: i32,
        }
    );
}

pub mod loss {
    entity!(
        /// The last time that a wiki lost most of its pages at once, and how many.
        "losses" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub site_id: i64,
            pub at: protocol::Timestamp,
            pub pages: i64,
            /// How many of its pages had left its sitemap earlier.
            pub unlisted_before: i64,
        }
    );
}

pub mod family_fingerprint {
    entity!(
        /// A fingerprint of a page. Pages that share one belong to the same family.
        "family_fingerprints" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub family_fingerprint: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub page_id: i64,
        }
    );
}

pub mod link {
    entity!(
        /// One of the pages that a link may lead to.
        "links" {
            /// The fingerprint of the target's host and slug.
            #[sea_orm(primary_key, auto_increment = false)]
            pub target: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub page_id: i64,
            /// How many other wikis are searched for the link before the target's wiki.
            pub turn: i32,
        }
    );
}

pub mod page_link {
    entity!(
        /// A page's links as it has them, for reports. A page with none has no row.
        "page_links" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub page_id: i64,
            /// Whether any of them names another wiki.
            pub leads_out: bool,
            /// The other wikis on which its `[[links]]` are looked for, separated by spaces.
            pub sources: String,
            /// The slug of each `[[link]]` and the `HOST/SLUG` of each other one, separated by spaces.
            pub targets: String,
        }
    );
}

pub mod concern {
    entity!(
        /// An item that newly links to a wiki's page, or puts the wiki on a roster.
        "concerns" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub host: String,
            #[sea_orm(primary_key, auto_increment = false)]
            pub item_id: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub why: String,
        }
    );
}
