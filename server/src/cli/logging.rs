//! Logs on standard error: warnings only, unless `TRIBUTARY_LOG` asks for more.

use std::{
    env,
    io::{IsTerminal, stderr},
};

use anyhow::{Result, anyhow};
use tracing_subscriber::EnvFilter;

use crate::settings::LogFormat;

/// The default log filter. It hides libraries' warnings about each wiki's bad HTML, DNS and TLS,
/// which the site's own page reports.
const QUIET: &str = "error,tributary=warn,service=warn,crawler=warn,fetch=warn,store=warn,rustls_platform_verifier=off";

pub fn start(format: LogFormat) -> Result<()> {
    let wanted = env::var("TRIBUTARY_LOG").or_else(|_| env::var("RUST_LOG")).unwrap_or_default();
    let filter = EnvFilter::try_new(if wanted.is_empty() { QUIET } else { &wanted })
        .map_err(|error| anyhow!("the log filter {wanted:?} (TRIBUTARY_LOG): {error}"))?;
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr);
    match format {
        LogFormat::Text => logs.with_ansi(stderr().is_terminal()).try_init(),
        LogFormat::Json => logs.json().flatten_event(true).try_init(),
    }
    .map_err(|error| anyhow!("cannot start logging: {error}"))
}
