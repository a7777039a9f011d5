//! The tables that the crawler keeps besides sites, pages and items.

pub mod lease {
    entity!(
        /// A site that one crawler is working on.
        "leases" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub site_id: i64,
            pub domain: String,
            pub owner: String,
            pub background: bool,
            pub expires_at: protocol::Timestamp,
        }
    );
}

pub mod state_change {
    entity!(
        /// A record that a site entered a state.
        "state_changes" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub site_id: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub since: i64,
            pub state: protocol::SiteState,
        }
    );
}

pub mod flag {
    entity!("flags" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub site_id: i64,
        pub picture: Vec<u8>,
    });
}

pub mod robots {
    entity!("robots" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub origin: String,
        pub rules: String,
        pub read_at: protocol::Timestamp,
    });
}

pub mod mention {
    entity!(
        /// One host from an item's `mentioned`, so that items can be looked up by it.
        "mentions" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub item_id: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub host: String,
        }
    );
}

pub mod figures {
    entity!(
        /// What an instance reported about itself. A row is added each time that changes.
        "figures" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub site_id: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub at: i64,
            pub software: Option<String>,
            pub version: Option<String>,
            pub title: Option<String>,
            pub open_registrations: Option<bool>,
            pub users: Option<i64>,
            pub active_users: Option<i64>,
            pub posts: Option<i64>,
        }
    );
}

pub mod job {
    entity!(
        /// A periodic job, done by whichever process claims it.
        "jobs" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub name: String,
            pub due_at: protocol::Timestamp,
            pub ran_at: Option<protocol::Timestamp>,
            pub failed: bool,
            pub note: Option<String>,
            /// How many wikis a directory is expected to list.
            pub tally: i64,
        }
    );
}

pub mod counter {
    entity!("counters" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub name: String,
        pub value: i64,
    });
}
