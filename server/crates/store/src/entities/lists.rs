//! Rosters, peer groups, the block list and digests.

pub mod roster {
    use protocol::Timestamp;

    entity!(
        /// A local roster, or a wiki's roster that is being followed.
        "rosters" {
            /// A local roster's slug, or the line that includes a wiki's roster: `ROSTER
            /// host/slug`.
            #[sea_orm(primary_key, auto_increment = false)]
            pub name: String,
            pub is_local: bool,
            pub title: String,
            pub description: String,
            /// A count of saves, by which an edit finds out that another was saved first.
            pub revision: i64,
            pub deleted_at: Option<Timestamp>,
            pub asked_at: Timestamp,
            pub tried_at: Timestamp,
            pub read_at: Option<Timestamp>,
            /// Whether the roster is to be fetched again ahead of its turn.
            pub stale: bool,
            pub error: Option<String>,
            /// The pages that the roster draws on, each with a space before and after it.
            pub sources: String,
            /// The problems that the last fetch found, one on each line.
            pub problems: String,
            pub text: String,
            /// A wiki roster's `Member`s as JSON. A local roster's members are worked out from its
            /// text.
            pub members: String,
            /// For a local roster, whether a visitor made it, in which case its edit link opens it
            /// and its hosts are only candidates. For a wiki roster, whether it was first followed
            /// for a visitor's roster.
            pub is_visitors: bool,
            pub is_listed: bool,
            /// The hash of the edit link's secret. An operator's roster has one only to detect a
            /// form that is sent twice.
            pub key_hash: Option<String>,
            /// Whether the operator deleted the roster, in which case its edit link cannot restore
            /// it.
            pub deleted_by_operator: bool,
            /// The names of the people who keep its members, as a JSON object by host. They are kept
            /// out of `text`, which is public.
            pub member_names: String,
            pub are_names_public: bool,
            /// Each renamed category's old and present name, as JSON, the latest last.
            pub former_categories: String,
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
        /// The wikis under one parent name, with their rolls.
        "peer_groups" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub name: String,
            pub domain: String,
            pub asked_at: protocol::Timestamp,
            /// A count of turns, which rotates the member that is asked for the roll.
            pub turn: i64,
            /// The rolls as JSON: a list of `Peer`s for each server that the group is spread over.
            pub rolls: String,
            /// How many consecutive requests for a roll the server has broken off.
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
            /// The entry's [`protocol::feeds::digest::Digest`] as JSON.
            pub body: String,
        }
    );
}

pub mod reader {
    entity!(
        /// One reader's marks and choices, which all their devices share.
        "readers" {
            /// The read-only id, which may stand in an address.
            #[sea_orm(primary_key, auto_increment = false)]
            pub id: String,
            pub secret_hash: String,
            /// It grows with each change to `reading`.
            pub revision: i64,
            pub used_at: protocol::Timestamp,
            /// The length of `reading` in bytes.
            pub size: i64,
            /// A `Reading`, as JSON.
            pub reading: String,
        }
    );
}
