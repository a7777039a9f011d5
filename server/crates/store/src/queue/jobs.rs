//! Periodic jobs. Whichever process claims one first does it.

use std::time::Duration;

use protocol::Timestamp;

use crate::{
    db::{Result, Store, sql::sql, typed::*},
    entities::{Job, job},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobName {
    /// The fetch of one directory. It is named by its URL's fingerprint, since the URL may hold a
    /// secret.
    Directory(i64),
    Peers,
    Rosters,
    InstancePeers,
    Census,
    Sweep,
    Heartbeat,
    /// The outcome of the last alert that the webhook answered.
    Webhook,
    SelfCheck,
    /// A check of one wiki on each farm that is down.
    Samples,
    /// A job that does no work, and only records that some crawler is running.
    LastSeen,
}

impl JobName {
    pub fn directory(url: &str) -> Self {
        Self::Directory(protocol::text::fingerprint([url]))
    }

    pub(crate) fn name(self) -> String {
        let name = match self {
            Self::Directory(fingerprint) => return format!("directory {fingerprint:x}"),
            Self::Peers => "peers",
            Self::Rosters => "rosters",
            Self::InstancePeers => "instance peers",
            Self::Census => "census",
            Self::Sweep => "sweep",
            Self::Heartbeat => "heartbeat",
            Self::Webhook => "webhook",
            Self::SelfCheck => "self-check",
            Self::Samples => "samples",
            Self::LastSeen => "pulse",
        };
        name.into()
    }
}

impl Store {
    pub async fn job(&self, job_name: JobName) -> Result<Option<Job>> {
        Ok(job::Entity::find_by_id(job_name.name()).one(&self.reader).await?)
    }

    /// Claims the job if it is due. It falls due again after `again_in`, unless
    /// [`Store::report_job`] sets another time.
    pub async fn claim_job(
        &self,
        job_name: JobName,
        now: Timestamp,
        again_in: Duration,
    ) -> Result<bool> {
        if self.job(job_name).await?.is_some_and(|job| job.due_at > now) {
            return Ok(false);
        }
        let upsert = "INSERT INTO jobs (name, due_at, ran_at, failed) VALUES (?, ?, ?, FALSE) ON CONFLICT (name)
                      DO UPDATE SET due_at = excluded.due_at, ran_at = excluded.ran_at WHERE jobs.due_at <= excluded.ran_at";
        Ok(self.change(sql!(upsert, job_name.name(), now + again_in, now)).await? > 0)
    }

    pub async fn set_tally(&self, job_name: JobName, tally: i64) -> Result<()> {
        self.change(
            job::Entity::update_many()
                .col_expr(job::Column::Tally, tally.into())
                .filter(job::Column::Name.eq(job_name.name())),
        )
        .await
        .map(drop)
    }

    /// Records how a job went and, if `due_at` is given, when it is next due.
    pub async fn report_job(
        &self,
        job_name: JobName,
        outcome: Result<String, String>,
        due_at: Option<Timestamp>,
    ) -> Result<()> {
        let failed = outcome.is_err();
        let (Ok(note) | Err(note)) = outcome;
        let upsert = "INSERT INTO jobs (name, due_at, failed, note) VALUES (?, ?, ?, ?) ON CONFLICT (name)
                      DO UPDATE SET failed = excluded.failed, note = excluded.note, due_at = coalesce(?, jobs.due_at)";
        self.change(sql!(upsert, job_name.name(), due_at.unwrap_or_default(), failed, note, due_at))
            .await
            .map(drop)
    }
}
