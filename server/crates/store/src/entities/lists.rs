//! Lists of sites, and of what changed on them.

pub mod roster {
    use protocol::Timestamp;

    entity!(
        /// A local roster, or a wiki's that is being followed.
        "rosters" {
            /// A local roster's slug, or the line that includes a wiki's: `ROSTER host/slug`.
            #[sea_orm(primary_key, auto_increment = false)]
            pub name: String,
            pub is_local: bool,
            pub title: String,
            pub description: String,
            /// Tells an edit that it was overtaken.
            pub revision: i64,
            pub deleted_at: Option<Timestamp>,
            pub asked_at: Timestamp,
            pub tried_at: Timestamp,
            pub read_at: Option<Timestamp>,
            /// To be refreshed out of turn.
            pub stale: bool,
            pub error: Option<String>,
            /// The pages that it draws on, each between spaces.
            pub sources: String,
            /// One a line.
            pub problems: String,
            pub text: String,
            /// JSON: a wiki roster's `Member`s. A local one's are worked out from its text.
            pub members: String,
            /// A visitor made it, so its edit link opens it and its hosts are only candidates.
            /// Of a wiki's: it was first followed for a visitor's roster.
            pub is_visitors: bool,
            pub is_listed: bool,
            /// Of its edit link's secret. The operator's has one only to tell a form that is sent twice.
            pub key_hash: Option<String>,
            /// Then its edit link cannot restore it.
            pub deleted_by_operator: bool,
        }
    );
}

pub mod roster_version {
    entity!("roster_versions" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub roster: String,
        #[sea_orm(primary_key, auto_increment = false)]
        pub revision: i64,
        pub saved_at: protocol::Timestamp,
        pub by_operator: bool,
        pub title: String,
        pub text: String,
    });
}

pub mod peer_group {
    entity!(
        /// A peer group.
        "peer_groups" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub name: String,
            pub domain: String,
            pub asked_at: protocol::Timestamp,
            /// Rotates the member that is asked.
            pub turn: i64,
            /// JSON: lists of `Peer`s, one for each server that the group is spread over.
            pub rolls: String,
            /// How many requests for a roll in a row its server broke off.
            pub falls: i32,
            pub fell_at: Option<protocol::Timestamp>,
        }
    );
}

pub mod block {
    entity!("blocks" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub pattern: String,
        pub from_settings: bool,
    });
}

pub mod digest {
    use protocol::Timestamp;

    entity!(
        /// A published entry of a digest feed.
        "digests" {
            /// A hash of the feed's address.
            #[sea_orm(primary_key, auto_increment = false)]
            pub feed: String,
            #[sea_orm(primary_key, auto_increment = false)]
            pub began_at: Timestamp,
            /// JSON: a [`protocol::feeds::digest::Digest`].
            pub body: String,
        }
    );
}
