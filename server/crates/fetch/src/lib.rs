//! The HTTP client for all outgoing requests. It checks addresses, obeys robots.txt and requested
//! delays, and limits the size of answers and the time they take.

mod answer;
mod body;
mod client;
mod dns;
mod domains;
mod error;
mod gate;
mod network;
mod off_thread;
mod operator_urls;
mod pages;
mod requested_delays;
mod reservation;
mod robots;
mod rolls;
mod rosters;
mod schemes;
mod slot;

pub use answer::{Answer, Hop, MEGABYTE, MOST_REDIRECTS, Validators, parse};
pub use client::Client;
pub use error::FetchError;
pub use network::Network;
pub use off_thread::off_thread;
pub use pages::{LARGEST_PAGE, LARGEST_SITEMAP, SITEMAP};
pub use rosters::RosterError;
pub use slot::Slot;
