//! Reads an answer's body. A large body is kept on disk until it is complete, unless there is
//! memory to spare, so a slow download holds up no other request.

use std::{io, sync::Arc, time::Duration};

use bytes::Bytes;
use policy::health::{Fault, Outcome};
use reqwest::Response;
use tokio::{
    fs::File,
    io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt},
    sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit},
    time::{Instant, timeout_at},
};

use crate::{answer::MEGABYTE, error::FetchError};

/// How many whole answers of over a megabyte are in memory at a time.
const LARGE_AT_ONCE: usize = 4;
/// The megabytes that unfinished downloads may hold in memory together, besides the first megabyte
/// of each.
const SPARE_MEGABYTES: usize = 12;
const MEGABYTES_ON_DISK: usize = 1024;
/// The bytes written to disk at a time. A download on disk holds at most twice this in memory.
const SPILL: usize = 128 * 1024;

/// How many bytes of a body are taken, after decompression.
#[derive(Clone, Copy)]
pub(crate) enum Size {
    /// A longer body is refused.
    AtMost(usize),
    /// A longer body is cut off at this length.
    First(usize),
}

pub(crate) struct Bodies {
    timeout: Duration,
    in_memory: Arc<Semaphore>,
    spare: Semaphore,
    on_disk: Semaphore,
}

struct Spool<'a> {
    file: File,
    room: Vec<SemaphorePermit<'a>>,
}

fn cannot_spool(error: io::Error) -> FetchError {
    FetchError::for_lack_of_files(&error).unwrap_or_else(|| {
        let advice = "Make room in the temporary folder, or name another in TMPDIR";
        FetchError::meaning(
            Outcome::NotAsked,
            format!("a large answer cannot be kept on disk: {error}. {advice}"),
        )
    })
}

impl Bodies {
    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            in_memory: Arc::new(Semaphore::new(LARGE_AT_ONCE)),
            spare: Semaphore::new(SPARE_MEGABYTES),
            on_disk: Semaphore::new(MEGABYTES_ON_DISK),
        }
    }

    /// Reads the body, and returns it with a memory permit if it is large. Each megabyte extends
    /// the deadline by one timeout, so a big sitemap gets through but a slow trickle does not.
    pub async fn read(
        &self,
        mut response: Response,
        mut started: Instant,
        subject: &str,
        size: Size,
    ) -> Result<(Bytes, Option<OwnedSemaphorePermit>), FetchError> {
        let mut buffer = Vec::new();
        let mut spool = None;
        let mut length = 0;
        let mut spare = Vec::new();
        loop {
            let deadline = started + self.timeout.mul_f64(1.0 + length as f64 / MEGABYTE as f64);
            let next = timeout_at(deadline, response.chunk()).await;
            let Some(chunk) = next.map_err(|_| FetchError::timed_out(self.timeout))?? else {
                break;
            };
            match size {
                Size::AtMost(limit) if length + chunk.len() > limit => {
                    let message =
                        format!("{subject} is too large: the limit is {} KB", limit / 1024);
                    return Err(FetchError::new(Fault::WrongContent, message));
                }
                Size::First(limit) if length + chunk.len() > limit => {
                    buffer.extend_from_slice(&chunk[..limit - length]);
                    break;
                }
                _ => buffer.extend_from_slice(&chunk),
            }
            length += chunk.len();
            if spool.is_none() && spare.len() < length / MEGABYTE {
                spare.extend(self.spare.try_acquire().ok());
            }
            let is_spilling = spool.is_some() || spare.len() < length / MEGABYTE;
            if is_spilling && buffer.len() >= SPILL {
                let writing = Instant::now();
                spool = Some(self.spill(spool, &std::mem::take(&mut buffer), length).await?);
                spare.clear();
                // A slow disk is not the site's fault.
                started += writing.elapsed();
            }
        }
        if length < MEGABYTE {
            return Ok((buffer.into(), None));
        }
        let permit = self.in_memory.clone().acquire_owned().await.ok();
        let Some(Spool { mut file, room: _until_it_is_read }) = spool else {
            return Ok((buffer.into(), permit));
        };
        let mut whole = Vec::with_capacity(length);
        file.rewind().await.map_err(cannot_spool)?;
        file.read_to_end(&mut whole).await.map_err(cannot_spool)?;
        whole.extend(buffer);
        Ok((whole.into(), permit))
    }

    async fn spill<'a>(
        &'a self,
        spool: Option<Spool<'a>>,
        bytes: &[u8],
        length: usize,
    ) -> Result<Spool<'a>, FetchError> {
        let mut spool = match spool {
            Some(spool) => spool,
            None => {
                let mut file = File::from(tempfile::tempfile().map_err(cannot_spool)?);
                file.set_max_buf_size(SPILL);
                Spool { file, room: Vec::new() }
            }
        };
        // This fails instead of waiting, because downloads that each hold some disk permits while
        // waiting for more could deadlock.
        while spool.room.len() < length / MEGABYTE {
            let full =
                |_| FetchError::meaning(Outcome::GaveWay, "too many large answers are under way");
            spool.room.push(self.on_disk.try_acquire().map_err(full)?);
        }
        spool.file.write_all(bytes).await.map_err(cannot_spool)?;
        spool.file.flush().await.map_err(cannot_spool)?;
        Ok(spool)
    }
}
