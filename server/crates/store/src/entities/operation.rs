//! Incidents, history, outboxes and the operator's own data.

pub mod incident {
    use protocol::Timestamp;

    entity!("incidents" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        pub kind: protocol::IncidentKind,
        pub started_at: Timestamp,
        pub ended_at: Option<Timestamp>,
        pub grew_at: Timestamp,
        pub sites: i64,
        pub summary: String,
        /// JSON: a `Factor`.
        pub factor: Option<String>,
        /// JSON: the self-check's `Evidence`.
        pub evidence: Option<String>,
    });
}

pub mod trouble {
    entity!(
        /// Something wrong with our own machine, for every process's status to show.
        "troubles" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub kind: String,
            /// What is wrong, and what to do.
            pub message: String,
            pub noted_at: protocol::Timestamp,
            pub expires_at: protocol::Timestamp,
        }
    );
}

pub mod affected_site {
    entity!("affected_sites" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub incident_id: i64,
        #[sea_orm(primary_key, auto_increment = false)]
        pub host: String,
    });
}

pub mod sample {
    entity!(
        /// A minute or an hour of crawling: sums, then the last counts of sites.
        "samples" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub step_ms: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub at: i64,
            pub checks: i64,
            pub errors: i64,
            pub response_ms: i64,
            pub edits: i64,
            pub delay_ms: i64,
            pub up: Option<i64>,
            pub down: Option<i64>,
            pub other: Option<i64>,
            pub overdue: Option<i64>,
        }
    );
}

pub mod population {
    entity!(
        /// How many instances of one release were up.
        "populations" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub at: i64,
            #[sea_orm(primary_key, auto_increment = false)]
            pub software: String,
            #[sea_orm(primary_key, auto_increment = false)]
            pub version: String,
            pub instances: i64,
            pub users: i64,
        }
    );
}

pub mod notification {
    entity!(
        /// A feed that the hub is told about.
        "hub_notifications" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub path: String,
            /// Of the bytes that the hub last heard of.
            pub digest: Option<String>,
            /// When the feed of a wiki's peers was last fetched. Other feeds need no reader.
            pub watched_at: Option<protocol::Timestamp>,
            pub due_at: Option<protocol::Timestamp>,
            /// Shows a change that came while a ping was on its way.
            pub revision: i64,
            pub attempts: i32,
            pub error: Option<String>,
            /// When a process last took it to be sent.
            pub claimed_at: Option<protocol::Timestamp>,
        }
    );
}

pub mod alert {
    entity!(
        /// JSON that the webhook has not yet taken.
        "alerts" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub id: i64,
            pub body: String,
            pub due_at: protocol::Timestamp,
            pub attempts: i32,
            pub error: Option<String>,
        }
    );
}

pub mod preference {
    entity!("preferences" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub name: String,
        /// JSON.
        pub value: String,
    });
}

pub mod token {
    entity!(
        /// The hash of a session's cookie, or of a one-time sign-in link.
        "tokens" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub digest: String,
            pub is_session: bool,
            pub expires_at: protocol::Timestamp,
        }
    );
}

pub mod farm_sample {
    entity!(
        /// One domain's wikis, as they stood in a minute.
        "farm_samples" {
            #[sea_orm(primary_key, auto_increment = false)]
            pub domain: String,
            #[sea_orm(primary_key, auto_increment = false)]
            pub at: i64,
            pub up: i64,
            pub down: i64,
            pub overdue: i64,
            pub response_ms: Option<i64>,
            pub checks_an_hour: i64,
        }
    );
}

pub mod site_event {
    entity!("site_events" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub site_id: i64,
        #[sea_orm(primary_key, auto_increment = false)]
        pub at: i64,
        /// A [`protocol::SiteEventKind`].
        #[sea_orm(primary_key, auto_increment = false)]
        pub what: String,
        /// Why it went down, or where it moved to.
        pub detail: Option<String>,
    });
}
