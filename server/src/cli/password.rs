//! `tributary password`.

use std::io::{IsTerminal, stdin};

use anyhow::{Context, Error, Result, ensure};
use service::account::hash_password;
use store::Store;

use super::report::say;
use crate::settings::Settings;

pub async fn password(settings: &Settings) -> Result<()> {
    let hash = hash_password(&ask().context("no password was set")?).map_err(Error::msg)?;
    let store = Store::open(&settings.database).await?;
    store.set_password_hash(&hash, None).await?;
    store.close().await?;
    say(format!("The password is set in {}, and everybody is signed out.", settings.database))
}

fn ask() -> Result<String> {
    if stdin().is_terminal() {
        let password = rpassword::prompt_password("New password: ")?;
        ensure!(password == rpassword::prompt_password("Once more: ")?, "the two differ");
        return Ok(password);
    }
    let line = stdin().lines().next().context("standard input is empty")??;
    Ok(line.trim_start_matches('\u{feff}').to_owned())
}
