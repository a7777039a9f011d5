//! Decides whether a reader can be shown a host as a wiki, and words the reason if not.

use policy::site::Site;
use protocol::{Host, SiteKind, SiteState};
use store::Store;

use crate::base::{Error, ErrorKind, Result};

pub(super) fn blocked(host: &Host) -> Error {
    Error::new(ErrorKind::Withheld, format!("{host} is blocked here"))
}

/// Returns the wiki that a reader is shown for this host, which for an alias is its canonical one.
pub(crate) async fn known_wiki(store: &Store, host: &Host) -> Result<Site> {
    let site = verdict(host, store.site(host).await?)?;
    match site.canonical() {
        Some(canonical) => verdict(canonical, store.site(canonical).await?),
        None => Ok(site),
    }
}

pub(super) fn verdict(host: &Host, site: Option<Site>) -> Result<Site> {
    let Some(site) = site else {
        return Err(Error::not_found(format!("{host} is not known here")));
    };
    let cause = site.health.check_error.as_deref();
    match site.health.state {
        SiteState::Blocked => Err(blocked(host)),
        _ if site.kind == SiteKind::Instance => {
            Err(Error::not_found(format!("{host} is a fediverse instance, not a wiki")))
        }
        SiteState::Private => Err(Error::new(
            ErrorKind::Withheld,
            format!("{host} is private: {}", cause.unwrap_or("it has opted out")),
        )),
        // Whatever became of the wiki, its history is kept.
        _ if site.facts.first_fetched_at.is_some() || site.facts.wiki.river_seq > 0 => Ok(site),
        _ => match cause {
            Some(cause) if site.candidate => {
                Err(Error::not_found(format!("{host} is not a wiki that can be read: {cause}")))
            }
            Some(cause) => {
                Err(Error::new(ErrorKind::Unreadable, format!("{host} cannot be read: {cause}")))
            }
            None if site.facts.wiki.feeds_from.is_some() => Ok(site),
            None => Err(Error::new(
                ErrorKind::NotTried,
                format!("{host} is waiting for its first check: try again shortly"),
            )),
        },
    }
}
