//! The wiki plugin in the real wiki server: how soon a save reaches the river, and what it costs a save.

use std::path::Path;

use anyhow::{Result, bail};

use crate::{
    install::{figures, playwright},
    report,
};

pub async fn measure(binary: &Path) -> Result<()> {
    let measured = figures(playwright("pings").env("TRIBUTARY_BIN", binary)).await?;
    let [delays, saves] = &measured[..] else { bail!("two figures were expected: {measured:?}") };
    report("from save to river, with the plugin", delays.clone());
    report("a save, with the plugin off and with Tributary down or hanging", saves.clone());
    Ok(())
}
