//! What is kept of a page's content, and what it points at.

pub mod story {
    entity!(
        /// A page as it was last read. All but `packed` is its [`protocol::lineage::Lineage`].
        "stories" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub page_id: i64,
            pub edition: i64,
            /// Hosts, between spaces.
            pub sources: String,
            pub trail: Vec<u8>,
            /// A [`protocol::kept::Kept`].
            pub packed: Vec<u8>,
        }
    );
}

pub mod mark {
    entity!(
        /// Pages that share a mark are of one family.
        "marks" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub mark: i64,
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
