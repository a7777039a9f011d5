//! What a local roster was at each save.

use policy::rules::keeping::Caps;
use protocol::{Slug, Timestamp};
use sea_orm::EntityTrait;

use crate::{
    db::{Result, Store, Tx, sql::sql},
    entities::{Roster, RosterVersion, roster_version::Entity},
};

impl Store {
    /// Returns a roster's saved versions, the newest first.
    pub async fn roster_versions(&self, slug: &Slug) -> Result<Vec<RosterVersion>> {
        sql!("SELECT * FROM roster_versions WHERE roster = ? ORDER BY revision DESC", slug.as_str())
            .rows(&self.reader)
            .await
    }

    pub async fn roster_version(
        &self,
        slug: &Slug,
        revision: i64,
    ) -> Result<Option<RosterVersion>> {
        Ok(Entity::find_by_id((slug.to_string(), revision)).one(&self.reader).await?)
    }
}

impl Tx {
    pub(super) async fn keep_version(
        &self,
        roster: &Roster,
        by_operator: bool,
        now: Timestamp,
    ) -> Result<()> {
        let Roster { name, revision, title, text, .. } = roster.clone();
        self.put([RosterVersion {
            roster: name.clone(),
            revision,
            saved_at: now,
            by_operator,
            title,
            text,
        }])
        .await?;
        let sizes = "SELECT CAST(octet_length(text) AS BIGINT) FROM roster_versions WHERE roster = ? ORDER BY revision DESC";
        let sizes: Vec<i64> = sql!(sizes, name.clone()).column(&self.db).await?;
        let kept =
            Caps::of(roster.is_visitors).versions_kept(sizes.into_iter().map(|size| size as usize));
        let delete = "DELETE FROM roster_versions WHERE roster = ? AND revision <= ?";
        sql!(delete, name, revision - kept as i64).run(&self.db).await.map(drop)
    }
}
