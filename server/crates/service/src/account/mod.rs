//! Authenticates the operator, by bearer token, session, sign-in link or password.

mod guesses;
mod password;

use std::{sync::Arc, time::Duration};

use guesses::Guesses;
use policy::{rules::visibility::Audience, settings::DAY};
use store::Preference;
use subtle::ConstantTimeEq;

use crate::{
    base::{Base, Error, ErrorKind, Operator, Result, Secret, Viewer, Visitor, hash},
    live::Live,
};

pub use password::{SHORTEST_PASSWORD, hash_password};

const TIME_TO_SEND_TWICE: Duration = Duration::from_secs(10);
pub const SESSION_LIFETIME: Duration = Duration::from_secs(30 * DAY.as_secs());

/// The parts of a request that identify its sender.
#[derive(Clone, Copy)]
pub struct Credentials<'a> {
    pub visitor: Visitor,
    pub token: Option<&'a str>,
    pub session: Option<&'a str>,
}

pub struct Account {
    base: Arc<Base>,
    live: Arc<Live>,
    guesses: Guesses,
}

impl Account {
    pub(crate) fn new(base: Arc<Base>, live: Arc<Live>) -> Self {
        Self { guesses: Guesses::new(base.clock.clone()), base, live }
    }

    pub async fn viewer(
        &self,
        Credentials { visitor, token, session }: Credentials<'_>,
    ) -> Result<Viewer> {
        if token.is_some_and(|token| self.is_the_token(token)) || self.is_open(session).await? {
            return Ok(Viewer { audience: Audience::Operator, visitor });
        }
        self.live.catch_up_with_own_commits().await;
        Ok(self.anonymous(visitor))
    }

    /// Returns a viewer for answers that are the same for everybody. This needs no database.
    pub fn anonymous(&self, visitor: Visitor) -> Viewer {
        Viewer { audience: Audience::Public(self.live.openness()), visitor }
    }

    pub fn is_the_token(&self, offered: &str) -> bool {
        let wanted = self.base.settings.token.as_deref().filter(|token| !token.is_empty());
        wanted.is_some_and(|wanted| hash(wanted).as_bytes().ct_eq(hash(offered).as_bytes()).into())
    }

    async fn is_open(&self, session: Option<&str>) -> Result<bool> {
        let Some(secret) = session else { return Ok(false) };
        Ok(self.base.store.has_session(&hash(secret), self.base.now()).await?)
    }

    pub async fn has_password(&self) -> Result<bool> {
        Ok(self.password_hash().await?.is_some())
    }

    async fn password_hash(&self) -> Result<Option<String>> {
        Ok(self.base.store.preference(Preference::PasswordHash).await?)
    }

    /// Returns a link that signs the operator in once, within a day, or `None` if a password is
    /// set.
    pub async fn sign_in_link(&self) -> Result<Option<String>> {
        if self.has_password().await? {
            return Ok(None);
        }
        let secret = self.issue(false, DAY).await?;
        Ok(Some(format!("{}/login?token={secret}", self.base.settings.public_url)))
    }

    /// Uses up a sign-in link, and returns a new session's secret.
    pub async fn sign_in_by_link(&self, secret: &str) -> Result<String> {
        if !self.base.store.spend_token(&hash(secret), false, self.base.now()).await? {
            return Err(Error::new(ErrorKind::NeedsOperator, "that link is used up or too old"));
        }
        self.issue(true, SESSION_LIFETIME).await
    }

    /// Checks the password, and returns a new session's secret.
    pub async fn sign_in(&self, viewer: Viewer, password: String) -> Result<String> {
        let unset = || Error::new(ErrorKind::NeedsOperator, "no password is set");
        let stored = self.password_hash().await?.ok_or_else(unset)?;
        self.guesses.check(viewer.visitor, vec![password], stored).await?;
        self.issue(true, SESSION_LIFETIME).await
    }

    pub async fn sign_out(&self, session: &str) -> Result<()> {
        Ok(self.base.store.spend_token(&hash(session), true, self.base.now()).await.map(drop)?)
    }

    /// Sets the password, ends every session, and returns the secret of a new session.
    pub async fn set_password(
        &self,
        operator: Operator,
        session: Option<String>,
        current: String,
        new: String,
    ) -> Result<String> {
        let now = self.base.now();
        if let Some(stored) = self.password_hash().await? {
            // The new password is accepted too, because it is already set if the form is sent
            // twice.
            let either = vec![current, new.clone()];
            self.guesses.check(operator.viewer().visitor, either, stored).await?;
        }
        let hashed = fetch::off_thread(usize::MAX, move || hash_password(&new)).await;
        let sender = session.as_deref().map(hash);
        let sender = sender.as_deref().map(|digest| (digest, now + TIME_TO_SEND_TWICE));
        self.base.store.set_password_hash(&hashed.map_err(Error::invalid)?, sender).await?;
        self.issue(true, SESSION_LIFETIME).await
    }

    async fn issue(&self, is_session: bool, lifetime: Duration) -> Result<String> {
        let secret = Secret::random();
        self.base.store.add_token(&secret.hash(), is_session, self.base.now() + lifetime).await?;
        Ok(secret.reveal().into())
    }
}
