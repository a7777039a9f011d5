//! Where a database is.

use std::{fmt, path::PathBuf, str::FromStr};

use sea_orm::sqlx::postgres::PgConnectOptions;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let path = match text.split_once("://") {
            Some(("postgres" | "postgresql", _)) => return Ok(Self::Postgres(text.into())),
            Some(("sqlite", path)) => path.split('?').next().unwrap_or(path),
            Some((scheme, _)) => {
                return Err(format!(
                    "{scheme}:// is not a supported database: give a file's path, sqlite://… or postgres://…"
                ));
            }
            None => text.strip_prefix("sqlite:").unwrap_or(text),
        };
        match path {
            "" | ":memory:" => Err("the database needs a file's path".into()),
            path if path.starts_with("postgres:") || path.starts_with("postgresql:") => {
                Err("a PostgreSQL URL has two slashes: postgres://USER@HOST/DATABASE".into())
            }
            path => Ok(Self::Sqlite(path.into())),
        }
    }
}

impl fmt::Display for Location {
    /// Writes the location without its password.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => {
                std::path::absolute(path).as_deref().unwrap_or(path).display().fmt(out)
            }
            Self::Postgres(url) => match url.parse::<PgConnectOptions>() {
                Ok(to) if !may_have_unescaped_password(url) => write!(
                    out,
                    "postgres://{}:{}/{}",
                    to.get_host(),
                    to.get_port(),
                    to.get_database().unwrap_or_default()
                ),
                _ => out.write_str("postgres://…"),
            },
        }
    }
}

/// Returns whether the password may hold an unescaped `/`, `?` or `#`. Parts of such a password
/// would be read as the port and the database's name.
fn may_have_unescaped_password(url: &str) -> bool {
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    after_scheme.rsplit_once('@').is_some_and(|(before, _)| before.contains(['/', '?', '#']))
}
