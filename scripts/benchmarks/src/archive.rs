//! An installation with years of history, written in SQL since crawling it would take an hour.

use std::path::Path;

use anyhow::Result;
use protocol::{Host, Timestamp, source::Source};
use sandbox::Sandbox;
use sea_orm::sqlx::{self, AssertSqlSafe, Connection};
use store::Store;

use crate::{crawling::empty_wikis, install::Install};

pub struct Archive {
    pub install: Install,
    pub store: Store,
    pub hosts: Vec<Host>,
    pub sandbox: Sandbox,
}

impl Archive {
    pub async fn new(binary: &Path, sites: usize, items: usize) -> Result<Self> {
        let sandbox = Sandbox::start().await?;
        let install = Install::new(binary)?;
        let store = install.store().await?;
        let hosts = empty_wikis(&sandbox, &store, sites).await?;
        let packed = Source::of_paragraphs("Clay", ["The clay is wedged."]).pack()?;
        let script = include_str!("archive.sql")
            .replace("@sites", &sites.to_string())
            .replace("@packed", &hex::encode(packed))
            .replace("@items", &items.to_string())
            .replace("@now", &Timestamp::now().0.to_string());
        let mut database = install.connect().await?;
        sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut database).await?;
        database.close().await?;
        Ok(Self { install, store, hosts, sandbox })
    }
}
