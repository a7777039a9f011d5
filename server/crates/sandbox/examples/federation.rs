//! Serves a simulated federation until it is killed. The first line printed is its directory's URL.
//!
//!     cargo run --release --example federation -- WIKIS PAGES [EDIT_EVERY_MS]

use std::{error::Error, time::Duration};

use protocol::Timestamp;
use sandbox::Sandbox;

const USAGE: &str = "usage: federation WIKIS PAGES [EDIT_EVERY_MS]";
const SEED: u64 = 1;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Result<Vec<usize>, _> = std::env::args().skip(1).map(|arg| arg.parse()).collect();
    let (wikis, pages, edit_every) = match numbers.as_deref() {
        Ok(&[wikis, pages]) => (wikis, pages, None),
        Ok(&[wikis, pages, millis]) => (wikis, pages, Some(Duration::from_millis(millis as u64))),
        _ => return Err(USAGE.into()),
    };
    let sandbox = Sandbox::start().await?;
    sandbox.populate(wikis, pages, SEED, Timestamp::now());
    println!("{}", sandbox.directory_url());
    match edit_every {
        Some(every) => sandbox.keep_editing(every).await,
        None => std::future::pending().await,
    }
    Ok(())
}
