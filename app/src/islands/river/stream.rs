//! One connection to the server's events.

use serde::Deserialize;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Event, EventSource, MessageEvent};

use crate::data::item::Item;
use crate::ui::base_path::at;

pub enum News {
    Ready,
    Item(Box<Item>),
    Remove(String),
    /// Old pages were added or filled in, or the crawler's status changed.
    Archive,
    /// The server can no longer replay the events that were missed.
    Reset,
    Lost,
}

/// An open event stream, which closes when dropped.
pub struct Stream {
    source: EventSource,
    _listener: Closure<dyn Fn(Event)>,
}

impl Stream {
    /// Opens the stream. `hear` gets each event after the sequence number `after`, with the event's
    /// own number if it has one.
    pub fn open(
        query: &str,
        after: i64,
        hear: impl Fn(News, Option<i64>) + 'static,
    ) -> Option<Self> {
        let filters = if query.is_empty() { String::new() } else { format!("&{query}") };
        let address = format!("/api/v1/river/events?quiet=1&after={after}{filters}");
        let source = EventSource::new(&at(address)).ok()?;
        let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            let Some(message) = event.dyn_ref::<MessageEvent>() else {
                return hear(News::Lost, None);
            };
            let data = message.data().as_string().unwrap_or_default();
            hear(parse(&event.type_(), &data), message.last_event_id().parse().ok());
        });
        for name in ["ready", "item", "remove", "archive", "reset", "error"] {
            source
                .add_event_listener_with_callback(name, listener.as_ref().unchecked_ref())
                .ok()?;
        }
        Some(Self { source, _listener: listener })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.source.close();
    }
}

fn parse(name: &str, data: &str) -> News {
    #[derive(Deserialize)]
    struct Removal {
        id: String,
    }
    match name {
        "ready" => News::Ready,
        "item" => serde_json::from_str(data).map_or(News::Archive, News::Item),
        "remove" => {
            serde_json::from_str(data).map_or(News::Archive, |Removal { id }| News::Remove(id))
        }
        "reset" => News::Reset,
        _ => News::Archive,
    }
}
