//! The readings that are kept for readers.

use protocol::Timestamp;

use crate::{
    db::{Result, Store, sql::sql, typed::*},
    entities::{Reader, reader},
};

impl Store {
    /// Returns the reading with this id, or the one that it was joined to.
    pub async fn reader(&self, id: &str) -> Result<Option<Reader>> {
        let joined_to = sql!("SELECT reader_id FROM former_readers WHERE id = ?", id);
        let id = joined_to.column(&self.reader).await?.pop().unwrap_or_else(|| id.to_owned());
        Ok(reader::Entity::find_by_id(id).one(&self.reader).await?)
    }

    /// Returns the id, revision and last use of the reading that has this secret.
    pub async fn reader_with(&self, secret_hash: &str) -> Result<Option<(String, i64, Timestamp)>> {
        let query = "SELECT id, revision, used_at FROM readers WHERE secret_hash = ?";
        Ok(sql!(query, secret_hash).tuples(&self.reader).await?.pop())
    }

    /// Former ids count too, or joining would be a way to store any number of them.
    pub async fn count_readers(&self) -> Result<i64> {
        let count = "SELECT (SELECT count(*) FROM readers) + (SELECT count(*) FROM former_readers)";
        sql!(count).number(&self.reader).await
    }

    /// Returns the bytes of all readings that are larger than `size`.
    pub async fn bytes_of_readings_above(&self, size: i64) -> Result<i64> {
        sql!("SELECT CAST(sum(size) AS BIGINT) FROM readers WHERE size > ?", size)
            .number(&self.reader)
            .await
    }

    pub async fn add_reader(&self, reader: Reader) -> Result<()> {
        let tx = self.write().await?;
        tx.put([reader]).await?;
        tx.commit().await
    }

    /// Stores a reading's next revision. Returns false if another device's came first.
    pub async fn revise_reading(
        &self,
        Reader { id, revision, used_at, size, reading, .. }: Reader,
    ) -> Result<bool> {
        let tx = self.write().await?;
        let update = "UPDATE readers SET revision = ?, used_at = ?, size = ?, reading = ? WHERE id = ? AND revision = ?";
        let changed =
            sql!(update, revision, used_at, size, reading, id, revision - 1).run(&tx.db).await?;
        tx.commit().await.map(|()| changed > 0)
    }

    pub async fn note_reading_used(&self, id: &str, now: Timestamp) -> Result<()> {
        let update = reader::Entity::update_many().col_expr(reader::Column::UsedAt, now.into());
        self.change(update.filter(reader::Column::Id.eq(id))).await.map(drop)
    }

    /// Returns whether a reading had the old secret.
    pub async fn replace_reader_secret(&self, old_hash: &str, new_hash: &str) -> Result<bool> {
        let update =
            reader::Entity::update_many().col_expr(reader::Column::SecretHash, new_hash.into());
        Ok(self.change(update.filter(reader::Column::SecretHash.eq(old_hash))).await? > 0)
    }

    /// Erases the reading `former`, and has all its ids name the reading `kept` from now on.
    pub async fn succeed_reader(&self, former: &str, kept: &str) -> Result<()> {
        let tx = self.write().await?;
        for statement in [
            sql!("UPDATE former_readers SET reader_id = ? WHERE reader_id = ?", kept, former),
            sql!("INSERT INTO former_readers SELECT id, ? FROM readers WHERE id = ?", kept, former),
            sql!("DELETE FROM readers WHERE id = ?", former),
        ] {
            statement.run(&tx.db).await?;
        }
        tx.commit().await
    }

    pub async fn erase_reader(&self, secret_hash: &str) -> Result<()> {
        let delete =
            reader::Entity::delete_many().filter(reader::Column::SecretHash.eq(secret_hash));
        self.change(delete).await.map(drop)
    }
}
