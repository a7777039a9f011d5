//! What the worst servers can cost a crawler whose memory is capped.

use std::{path::Path, time::Instant};

use anyhow::{Context, Result, ensure};
use sandbox::{Answer, Behaviour, Sandbox};

use crate::{
    crawling::{SITEMAP, add_wikis},
    install::{CAPPED, Install, Server, until},
    report,
};

const OF_EACH: usize = 25;

pub async fn measure(binary: &Path) -> Result<()> {
    let sandbox = Sandbox::start().await?;
    let install = Install::new(binary)?;
    let store = install.store().await?;
    let endless: String = (0..200_000).map(|page| format!(r#"{{"slug":"p{page}"}},"#)).collect();
    let attacks: [(&str, Behaviour, &str); 6] = [
        ("bomb", Answer::json(vec![b' '; 1 << 30]).gzipped().into(), "too large"),
        ("drip", Behaviour::Drip, "timed out"),
        ("hang", Behaviour::Hang, "timed out"),
        (
            "deep",
            Answer::json(["[".repeat(1 << 20), "]".repeat(1 << 20)].concat()).into(),
            "not a sitemap",
        ),
        ("long", Answer::json(format!("[{endless}{{}}]")).into(), "more than 100000"),
        ("loop", Answer::redirect(SITEMAP).into(), "redirects"),
    ];
    let mut expected = Vec::new();
    for (name, behaviour, refusal) in attacks {
        let names = (0..OF_EACH).map(|number| format!("{name}-{number}"));
        for host in add_wikis(&sandbox, &store, names).await? {
            sandbox.set_path(&host, SITEMAP, behaviour.clone());
            expected.push((host, refusal));
        }
    }
    // A canary that answers keeps so many failures from being taken for an outage of ours.
    let settings = format!("outage.canaries = ['{}']", sandbox.canary_url());
    let started = Instant::now();
    let server = Server::start(install.command(CAPPED, &settings)?, &[]).await?;
    for (host, refusal) in &expected {
        let error =
            async || store.site(host).await.ok().flatten().and_then(|site| site.health.check_error);
        until("a refusal", std::time::Duration::from_secs(120), async || error().await.is_some())
            .await?;
        let error = error().await.context("the error has gone")?;
        ensure!(error.contains(refusal), "{host} was refused with: {error}");
    }
    let measured = format!(
        "all refused by name in {} s; {:.0} MB",
        started.elapsed().as_secs(),
        server.peak_mb()?
    );
    report(&format!("{} hostile wikis at once", expected.len()), measured);
    Ok(())
}
