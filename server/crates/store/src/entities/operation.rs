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
        /// The `Factor` that the affected sites have in common, as JSON.
        pub factor: Option<String>,
        /// The self-check's `Evidence`, as JSON.
        pub evidence: Option<String>,
        /// Whether its farm fell again soon after it came back.
        pub is_flapping: bool,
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
        /// A minute or an hour of crawling. It holds sums over that time, and the latest counts of
        /// sites.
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
            /// A hash of the feed's bytes when the hub was last notified.
            pub digest: Option<String>,
            /// For the feed of a wiki's peers, when it was last read. The hub is notified of other
            /// feeds whether or not anybody reads them.
            pub watched_at: Option<protocol::Timestamp>,
            pub due_at: Option<protocol::Timestamp>,
            /// A count of changes, which reveals a change made while a notification was being sent.
            pub revision: i64,
            pub attempts: i32,
            pub error: Option<String>,
            /// When a process last claimed the notification in order to send it.
            pub claimed_at: Option<protocol::Timestamp>,
        }
    );
}

pub mod alert {
    entity!(
        /// An alert that the webhook has not yet accepted. Its body is JSON.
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
        /// The preference's value as JSON.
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
        /// The figures for one farm in one minute.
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
        /// The name of a [`protocol::SiteEventKind`].
        #[sea_orm(primary_key, auto_increment = false)]
        pub what: String,
        /// Why the site went down, or where it moved to.
        pub detail: Option<String>,
    });
}
