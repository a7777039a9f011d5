//! A large answer, kept on disk and sent a piece at a time, so that slow readers hold no memory.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::Arc,
};

use axum::{
    body::Body,
    http::{HeaderMap, header},
    response::Response,
};
use futures::stream;
use parking_lot::Mutex;

use super::prepared::{Encoding, Sending, Tag};

const PIECE: u64 = 256 << 10;

pub(crate) struct Spooled {
    pub tag: Tag,
    plain: Spool,
    gzip: Spool,
}

#[derive(Clone)]
struct Spool {
    file: Arc<Mutex<File>>,
    length: u64,
}

impl Spool {
    fn new(bytes: &[u8]) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        file.write_all(bytes)?;
        Ok(Self { file: Mutex::new(file).into(), length: bytes.len() as u64 })
    }

    fn piece(&self, from: u64) -> io::Result<Vec<u8>> {
        let (mut file, mut piece) =
            (self.file.lock(), vec![0; PIECE.min(self.length - from) as usize]);
        file.seek(SeekFrom::Start(from))?;
        file.read_exact(&mut piece).map(|()| piece)
    }

    fn body(self) -> Body {
        let read = move |from| {
            let spool = self.clone();
            async move {
                if from >= spool.length {
                    return io::Result::Ok(None);
                }
                let piece = tokio::task::spawn_blocking(move || spool.piece(from)).await??;
                Ok(Some((piece, from + PIECE)))
            }
        };
        Body::from_stream(stream::try_unfold(0, read))
    }
}

impl Spooled {
    /// Compresses the answer and writes it to temporary files. This blocks the thread.
    pub fn new(plain: &[u8], tag: Tag) -> io::Result<Self> {
        Ok(Self {
            tag,
            plain: Spool::new(plain)?,
            gzip: Spool::new(&Encoding::Gzip.compress(plain)?)?,
        })
    }

    pub fn size(&self) -> u64 {
        self.plain.length
    }

    pub fn respond(&self, content_type: &'static str, request: &HeaderMap) -> Response {
        if self.tag.is_known_to(request) {
            return self.tag.respond(content_type, Sending::Nothing);
        }
        let encoding = Some(Encoding::Gzip).filter(|gzip| gzip.is_accepted(request));
        let spool = if encoding.is_some() { &self.gzip } else { &self.plain };
        let mut response =
            self.tag.respond(content_type, Sending::Body(spool.clone().body(), encoding));
        response.headers_mut().insert(header::CONTENT_LENGTH, spool.length.into());
        response
    }
}
