//! A whole wiki as a download, which is read from the archive no faster than the client takes it.

use std::{io, mem::take, sync::Arc};

use axum::{
    body::Body,
    extract::{Path, RawQuery, State},
    response::Response,
};
use fetch::off_thread;
use flate2::{Compression, write::GzEncoder};
use futures::stream;
use protocol::Host;
use service::{
    Services,
    pages::{File, Layout},
    river::parameter,
};
use tower_http::compression::CompressionLayer;

use crate::{
    http::{
        context::Anyone, cors::open_to_all, download::download, failure::Failure, routes::Routes,
        withheld,
    },
    state::AppState,
};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .get("/wikis/{host}/export.json", export::<Json>)
        .with(|router| router.layer(CompressionLayer::new()))
        .get("/wikis/{host}/export.tar.gz", export::<Tarball>)
        .with(|router| router.layer(open_to_all()))
}

/// Turns an export's files into the bytes of one download.
trait Packer: Send + Sized + 'static {
    const LAYOUT: Layout;
    const ENDING: &str;
    const CONTENT_TYPE: &str;

    /// `time` is the files' time, in seconds since 1970.
    fn new(time: u64) -> Self;
    fn pack(&mut self, files: Vec<File>) -> io::Result<Vec<u8>>;
    fn finish(self) -> io::Result<Vec<u8>>;
}

struct Json {
    has_begun: bool,
}

impl Packer for Json {
    const LAYOUT: Layout = Layout::Pages;
    const ENDING: &str = "json";
    const CONTENT_TYPE: &str = "application/json";

    fn new(_: u64) -> Self {
        Self { has_begun: false }
    }

    fn pack(&mut self, files: Vec<File>) -> io::Result<Vec<u8>> {
        let mut json = Vec::new();
        for File { path, bytes } in files {
            let before = if std::mem::replace(&mut self.has_begun, true) { ',' } else { '{' };
            json.extend(format!("{before}\n\"{path}\":").bytes().chain(bytes));
        }
        Ok(json)
    }

    fn finish(self) -> io::Result<Vec<u8>> {
        Ok(if self.has_begun { "\n}\n" } else { "{}\n" }.into())
    }
}

struct Tarball {
    tar: tar::Builder<GzEncoder<Vec<u8>>>,
    time: u64,
}

impl Packer for Tarball {
    const LAYOUT: Layout = Layout::Folder;
    const ENDING: &str = "tar.gz";
    const CONTENT_TYPE: &str = "application/gzip";

    fn new(time: u64) -> Self {
        Self { tar: tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast())), time }
    }

    fn pack(&mut self, files: Vec<File>) -> io::Result<Vec<u8>> {
        for File { path, bytes } in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            header.set_mode(0o644);
            header.set_uid(0);
            header.set_gid(0);
            header.set_mtime(self.time);
            self.tar.append_data(&mut header, path, bytes.as_slice())?;
        }
        Ok(take(self.tar.get_mut().get_mut()))
    }

    fn finish(self) -> io::Result<Vec<u8>> {
        self.tar.into_inner()?.finish()
    }
}

async fn export<P: Packer>(
    State(services): State<Arc<Services>>,
    Anyone(viewer): Anyone,
    Path(host): Path<String>,
    RawQuery(raw): RawQuery,
) -> Result<Response, Failure> {
    let host = Host::parse(&host).map_err(Failure::not_found)?;
    let with_withheld = parameter(&raw.unwrap_or_default(), "withheld")?.unwrap_or(false);
    let export = services.pages.export(viewer, &host, P::LAYOUT, with_withheld).await?;
    let file = format!("{}.{}", export.host().as_str().replace(':', "-"), P::ENDING);
    let packer = P::new(services.base.now().0.unsigned_abs() / 1000);
    let pieces = stream::try_unfold(Some((export, packer)), async |rest| {
        let Some((mut export, mut packer)) = rest else { return Ok::<_, Failure>(None) };
        let files = Box::pin(export.next_files()).await?;
        if files.is_empty() {
            return Ok(Some((packer.finish()?, None)));
        }
        let (piece, packer) = off_thread(usize::MAX, move || (packer.pack(files), packer)).await;
        Ok(Some((piece?, Some((export, packer)))))
    });
    Ok(withheld::marked(download(&file, P::CONTENT_TYPE, Body::from_stream(pieces)), with_withheld))
}
