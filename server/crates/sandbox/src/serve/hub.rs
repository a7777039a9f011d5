//! An rssCloud hub. Like the real one, it fetches each feed that it is notified of.

use std::net::{Ipv4Addr, SocketAddr};

use axum::http::Uri;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::Shared;
use crate::world::{World, behaviour::Answer, record::keep};

pub(super) fn answer(world: &mut World, form: &[u8]) -> Answer {
    let result = match form_urlencoded::parse(form).find(|(name, _)| name == "url") {
        Some((_, feed)) => {
            keep(&mut world.record.pings, feed.to_string());
            world.feed_to_fetch = Some(feed.into_owned());
            r#"<result success="true" msg="Thanks for the ping."/>"#
        }
        None => r#"<result success="false" msg="The url is missing."/>"#,
    };
    Answer::ok("text/xml", result)
}

/// Fetches a feed as the hub would. It connects only to loopback, and skips a feed that is anywhere
/// else.
pub(super) async fn fetch(world: Shared, feed: String) -> Option<()> {
    let uri: Uri = feed.parse().ok()?;
    let is_local = matches!(uri.host()?, "127.0.0.1" | "localhost");
    let own = uri.port_u16().filter(|_| is_local).map(|port| (Ipv4Addr::LOCALHOST, port).into());
    let server: SocketAddr = world.lock().feeds_server.or(own)?;
    let mut stream = TcpStream::connect(server).await.ok()?;
    let path = uri.path_and_query()?;
    let host = uri.authority()?;
    stream
        .write_all(format!("GET {path} HTTP/1.0\r\nHost: {host}\r\n\r\n").as_bytes())
        .await
        .ok()?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.ok()?;
    answer.starts_with("HTTP/1.0 200").then(|| keep(&mut world.lock().record.fetched_feeds, feed))
}
