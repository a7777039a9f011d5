//! The two files that are kept for a site: its flag and its robots.txt.

use const_format::formatcp;
use protocol::{Host, Timestamp};
use sea_orm::EntityTrait;

use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
        words::WITHHELD,
    },
    entities::{flag, robots},
};

impl Store {
    pub async fn flag(&self, host: &Host) -> Result<Option<Vec<u8>>> {
        let query = formatcp!("SELECT picture FROM flags JOIN sites ON sites.id = site_id WHERE state NOT IN {WITHHELD}
                     AND host = (SELECT coalesce(alias_of, host) FROM sites WHERE host = ? AND state NOT IN {WITHHELD})");
        Ok(sql!(query, host.clone()).column(&self.reader).await?.pop())
    }

    /// Returns an origin's robots.txt and when it was fetched.
    pub async fn robots(&self, origin: &str) -> Result<Option<(String, Timestamp)>> {
        Ok(robots::Entity::find_by_id(origin)
            .one(&self.reader)
            .await?
            .map(|robots| (robots.rules, robots.read_at)))
    }

    /// Returns the stored robots.txt files of these origins, each with its origin and when it was
    /// fetched.
    pub async fn robots_of(&self, origins: &[String]) -> Result<Vec<(String, String, Timestamp)>> {
        let mut files = Vec::new();
        for batch in origins.chunks(BATCH) {
            let query = sql!("SELECT origin, rules, read_at FROM robots WHERE origin IN");
            let query = query.then(Sql::list(batch));
            files.extend(query.packed("origin, rules, read_at", &self.reader).await?);
        }
        Ok(files)
    }
}

impl Tx {
    pub async fn save_flag(&self, site_id: i64, picture: Vec<u8>) -> Result<()> {
        self.put([flag::Model { site_id, picture }]).await
    }

    pub async fn save_robots(&self, files: Vec<(String, String, Timestamp)>) -> Result<()> {
        self.put(files.into_iter().map(|(origin, rules, read_at)| robots::Model {
            origin,
            rules,
            read_at,
        }))
        .await
    }
}
