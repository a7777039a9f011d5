//! What readers download, and how fast it is served beside nginx.

use std::{fs, os::unix::fs::PermissionsExt, time::Duration};

use anyhow::{Context, Result, ensure};
use tokio::{net::TcpStream, process::Command};

use crate::{
    federation::Federation,
    install::{Server, free_port, output, until},
    report,
};

pub async fn transfer(federation: &Federation) -> Result<()> {
    let server = federation.install.serve("", &[]).await?;
    let mut paths = vec!["/".to_owned()];
    let mut next = 0;
    let mut total = 0;
    while let Some(path) = paths.get(next).cloned() {
        next += 1;
        let sent = server.get(&path, "br, gzip").await?.len();
        total += sent;
        let plain = server.get(&path, "identity").await?;
        if path.ends_with(".wasm") {
            let (gzip, plain) = (server.get(&path, "gzip").await?.len(), plain.len());
            let [sent, gzip, plain] = [sent, gzip, plain].map(|bytes| bytes / 1000);
            let sizes = format!("{sent} KB with Brotli, {gzip} KB with gzip, {plain} KB plain");
            report("the WASM", sizes);
        }
        for quoted in str::from_utf8(&plain).unwrap_or_default().split(['"', '\'']) {
            // The boot script names the other assets by relative paths.
            let named = quoted.replace("./app.", "/assets/app.");
            let is_loaded =
                ["/assets/", "/flags/", "/pictures/"].iter().any(|at| named.starts_with(at));
            if is_loaded && !paths.contains(&named) {
                paths.push(named);
            }
        }
    }
    ensure!(paths.iter().any(|path| path.ends_with(".wasm")), "the page loads no WASM");
    report("a first visit", format!("{} KB in {next} requests", total / 1000));
    Ok(())
}

pub async fn feeds(federation: &Federation) -> Result<()> {
    let server = federation.install.serve("", &[]).await?;
    let sandbox = federation.sandbox.clone();
    let editors = tokio::spawn(async move { sandbox.keep_editing(Duration::from_secs(1)).await });
    let rss = format!("/{}/rss.xml", federation.hosts[0]);
    let measured = async {
        for (what, path) in [
            ("`/river.json`", "/river.json"),
            ("a site's RSS", &rss),
            ("`/river.opml`", "/river.opml"),
            ("the river page", "/"),
        ] {
            let (ours, nginx) = beside_nginx(&server, path).await?;
            let rates = format!("{:.2}× nginx: {ours:.0} against {nginx:.0}", ours / nginx);
            report(&format!("{what}, requests a second"), rates);
        }
        Ok(())
    }
    .await;
    editors.abort();
    measured
}

/// Returns our requests per second and nginx's. Each is the best of three turns, since other work
/// on the machine only ever slows one down.
async fn beside_nginx(server: &Server, path: &str) -> Result<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    let port = free_port()?;
    // When root starts nginx, its workers run as `nobody`, who must be able to read the folder.
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755))?;
    fs::write(folder.path().join("answer"), server.get(path, "gzip").await?)?;
    let temp_paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|module| format!("{module}_temp_path temp;"))
        .concat();
    let settings = format!(
        "worker_processes auto; pid pid; error_log log; events {{}}
         http {{ access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000; {temp_paths}
                 server {{ listen 127.0.0.1:{port}; root .; }} }}"
    );
    fs::write(folder.path().join("nginx.conf"), settings)?;
    let nginx = || {
        let mut nginx = Command::new("nginx");
        nginx.arg("-p").arg(folder.path()).args(["-c", "nginx.conf", "-e", "log"]);
        nginx
    };
    let mut running = nginx().args(["-g", "daemon off;"]).spawn().context("nginx")?;
    let rates = async {
        let listens = async || TcpStream::connect(("127.0.0.1", port)).await.is_ok();
        until("nginx", Duration::from_secs(10), listens).await?;
        let (mut ours, mut baseline) = (0_f64, 0_f64);
        for _ in 0..3 {
            baseline = baseline.max(wrk(&format!("http://127.0.0.1:{port}/answer")).await?);
            ours = ours.max(wrk(&server.url(path)).await?);
        }
        Ok((ours, baseline))
    }
    .await;
    output(nginx().args(["-s", "stop"])).await?;
    running.wait().await?;
    rates
}

async fn wrk(url: &str) -> Result<f64> {
    let load = ["-t1", "-c32", "-d3s", "-H", "Accept-Encoding: gzip", url];
    let printed = output(Command::new("wrk").args(load)).await?;
    ensure!(!printed.contains("Non-2xx"), "{url} gave errors: {printed}");
    let rate = printed.lines().find_map(|line| line.strip_prefix("Requests/sec:"));
    Ok(rate.context("wrk printed no rate")?.trim().parse()?)
}
