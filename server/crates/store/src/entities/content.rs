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
            /// The bytes of `text`, `base` and `packed`.
            pub size: i64,
            /// The bytes of its JSON without pictures.
            pub length: i64,
            /// It is `None` for the current one.
            pub replaced_at: Option<Timestamp>,
            /// These three are its [`protocol::lineage::Lineage`]. The sources are hosts, between spaces.
            pub edition: Option<i64>,
            pub sources: String,
            pub trail: Vec<u8>,
            /// An earlier one has the fingerprints of its trace here, eight bytes each.
            pub trace: Option<Vec<u8>>,
            /// The words of a page that is too long to parse for a search's snippet.
            pub text: Option<String>,
            /// The story before its latest item, if the journal cannot tell it.
            pub base: Option<Vec<u8>>,
            /// A [`protocol::source::Source`].
            pub packed: Vec<u8>,
        }
    );
}

pub mod picture {
    entity!(
        /// An inline picture, kept once however many pages have it.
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
        /// A version that has a picture. The picture is erased with its last use.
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
        /// Pages that share a mark are of one family.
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
        /// A page that a page's link may mean.
        "links" {
            /// The fingerprint of its host and slug.
            #[sea_orm(primary_key, auto_increment = false)]
            pub target: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub page_id: i64,
            /// On how many other wikis the link is looked for first.
            pub turn: i32,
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
