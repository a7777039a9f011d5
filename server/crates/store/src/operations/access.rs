//! The operator's stored choices, sessions and sign-in links.

use protocol::{Timestamp, VanityHost};
use sea_orm::ConnectionTrait;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    db::{Result, Store, Tx, typed::*},
    entities::{preference, token},
};

#[derive(Clone, Copy, Debug)]
pub enum Preference {
    PasswordHash,
    PublicDashboard,
    PublicApi,
    /// The vanity hosts that came with an import. The settings may name more.
    VanityHosts,
    /// The minimum interval of each farm that the operator has slowed.
    SlowedFarms,
    /// `discovery.only`, stored so that a command run without the settings file keeps to it too.
    Community,
}

impl Preference {
    fn name(self) -> &'static str {
        match self {
            Self::PasswordHash => "password hash",
            Self::PublicDashboard => "public dashboard",
            Self::PublicApi => "public api",
            Self::VanityHosts => "vanity hosts",
            Self::SlowedFarms => "slowed farms",
            Self::Community => "community",
        }
    }

    pub(crate) async fn read<T: DeserializeOwned>(
        self,
        db: &impl ConnectionTrait,
    ) -> Result<Option<T>> {
        let stored = preference::Entity::find_by_id(self.name()).one(db).await?;
        Ok(stored.map(|stored| serde_json::from_str(&stored.value)).transpose()?)
    }
}

impl Tx {
    pub async fn preference<T: DeserializeOwned>(&self, which: Preference) -> Result<Option<T>> {
        which.read(&self.db).await
    }

    pub async fn set_preference(
        &mut self,
        which: Preference,
        value: &(impl Serialize + Sync),
    ) -> Result<()> {
        self.put([preference::Model {
            name: which.name().into(),
            value: serde_json::to_string(value)?,
        }])
        .await?;
        self.lists_changed().await
    }
}

impl Store {
    /// Returns the vanity hosts from the settings, and the imported ones that those do not
    /// override.
    pub async fn vanity_hosts(&self, configured: &[VanityHost]) -> Result<Vec<VanityHost>> {
        let mut imported: Vec<VanityHost> =
            self.preference(Preference::VanityHosts).await?.unwrap_or_default();
        imported.retain(|imported| configured.iter().all(|own| own.host != imported.host));
        Ok([configured, &imported].concat())
    }

    pub async fn preference<T: DeserializeOwned>(&self, which: Preference) -> Result<Option<T>> {
        which.read(&self.reader).await
    }

    /// Sets the password's hash, and revokes every sign-in link and session. If `spared` gives a
    /// session's digest and a time, that session lasts until then at the latest.
    pub async fn set_password_hash(
        &self,
        hash: &str,
        spared: Option<(&str, Timestamp)>,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        tx.set_preference(Preference::PasswordHash, &hash).await?;
        let (digest, until) = spared.unwrap_or_default();
        token::Entity::delete_many().filter(token::Column::Digest.ne(digest)).apply(&tx).await?;
        token::Entity::update_many()
            .col_expr(token::Column::ExpiresAt, until.into())
            .filter(token::Column::ExpiresAt.gt(until))
            .apply(&tx)
            .await?;
        tx.commit().await
    }

    pub async fn add_token(
        &self,
        digest: &str,
        is_session: bool,
        expires_at: Timestamp,
    ) -> Result<()> {
        let tx = self.write().await?;
        tx.put([token::Model { digest: digest.into(), is_session, expires_at }]).await?;
        tx.commit().await
    }

    pub async fn has_session(&self, digest: &str, now: Timestamp) -> Result<bool> {
        let token = token::Entity::find_by_id(digest).one(&self.reader).await?;
        Ok(token.is_some_and(|token| token.is_session && token.expires_at > now))
    }

    /// Deletes a token, and returns whether it was valid.
    pub async fn spend_token(
        &self,
        digest: &str,
        is_session: bool,
        now: Timestamp,
    ) -> Result<bool> {
        let delete = token::Entity::delete_many()
            .filter(token::Column::Digest.eq(digest))
            .filter(token::Column::IsSession.eq(is_session))
            .filter(token::Column::ExpiresAt.gt(now));
        Ok(self.change(delete).await? > 0)
    }
}
