//! Keeping a river current without moving anything under the reader's eyes.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use leptos::{prelude::*, task::spawn_local};

use super::{
    list::List,
    river_source::RiverSource,
    stream::{News, Stream},
};
use crate::{
    data::river::{Emptiness, RiverSlice},
    islands::{
        browser,
        memory::{counts::RIVER_CHANGED, visit::Panel},
        shell::pane,
    },
};

/// A reader who has scrolled fewer pixels than this counts as being at the top.
const TOP: f64 = 80.0;
/// Events are gathered for this long, so that a burst of them is drawn once.
const GATHER: Duration = Duration::from_millis(80);
/// A hidden tab holds no connection, and asks this often for the count in its title.
const GLANCE_EVERY: Duration = Duration::from_secs(60);
const LONGEST_RETRY_SECONDS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Connection {
    Closed,
    Live,
    Lost,
    /// The river's roster or category no longer exists. We keep retrying, since it may be restored.
    Gone,
}

/// The state that [`Live`] changes and the view shows.
#[derive(Clone, Copy)]
pub struct Signals {
    pub list: RwSignal<List>,
    pub connection: RwSignal<Connection>,
    /// Whether new items are being held back, in which case the view offers to show them.
    pub is_holding: RwSignal<bool>,
    pub river_source: StoredValue<RiverSource>,
    /// The numbers of items whose folds are open.
    pub unfolded: RwSignal<Vec<i64>>,
    /// The numbers of items that are opened, each with what it shows.
    pub panels: RwSignal<Vec<(i64, Panel)>>,
    pub notice: RwSignal<Option<String>>,
    pub emptiness: RwSignal<Emptiness>,
}

impl Signals {
    pub fn new(river_source: RiverSource, first: RiverSlice) -> Self {
        Self {
            list: RwSignal::new(List::new(first.items, first.next)),
            connection: RwSignal::new(Connection::Closed),
            is_holding: RwSignal::new(false),
            river_source: StoredValue::new(river_source),
            unfolded: RwSignal::new(Vec::new()),
            panels: RwSignal::new(Vec::new()),
            notice: RwSignal::new(first.notice),
            emptiness: RwSignal::new(first.emptiness),
        }
    }
}

pub struct Live {
    signals: Signals,
    seq: Cell<i64>,
    stream: RefCell<Option<Stream>>,
    failures: Cell<u32>,
    is_gathering: Cell<bool>,
    is_refreshing: Cell<bool>,
    /// Whether the archive has changed since the list was fetched.
    is_stale: Cell<bool>,
    /// Whether the list has missed changes that the stream cannot replay.
    is_void: Cell<bool>,
}

impl Live {
    pub fn start(signals: Signals, seq: i64) -> Rc<Self> {
        let live = Rc::new(Self {
            signals,
            seq: seq.into(),
            stream: None.into(),
            failures: 0.into(),
            is_gathering: false.into(),
            is_refreshing: false.into(),
            is_stale: false.into(),
            is_void: false.into(),
        });
        let handler = |act: fn(&Rc<Self>)| {
            let live = live.clone();
            move || act(&live)
        };
        browser::on("visibilitychange", handler(Self::follow_visibility));
        browser::on("online", handler(Self::connect));
        browser::on("offline", handler(Self::lose));
        browser::on("scroll", handler(Self::settle_soon));
        set_interval(handler(Self::glance), GLANCE_EVERY);
        live.connect();
        live.settle();
        live
    }

    /// Reconnects from `seq` after the list has been fetched again, perhaps from another
    /// [`RiverSource`].
    pub fn resume_from(self: &Rc<Self>, seq: i64) {
        self.stream.take();
        self.seq.set(seq);
        self.connect();
    }

    /// Connects while the tab is visible and disconnects while it is hidden, because a browser
    /// allows only six connections to a host.
    fn follow_visibility(self: &Rc<Self>) {
        if !browser::is_visible() {
            self.stream.take();
            return self.signals.connection.set(Connection::Closed);
        }
        self.connect();
        self.settle();
    }

    fn connect(self: &Rc<Self>) {
        if browser::is_visible() && self.stream.borrow().is_none() {
            let live = self.clone();
            let hear = move |news, seq| live.hear(news, seq);
            self.stream.replace(Stream::open(
                &self.signals.river_source.get_value().query,
                self.seq.get(),
                hear,
            ));
        }
    }

    /// Drops the stream and retries with backoff. The browser's own retry would give up for good at
    /// a proxy's 502.
    fn lose(self: &Rc<Self>) {
        self.stream.take();
        if self.signals.connection.get_untracked() != Connection::Gone {
            self.signals.connection.set(Connection::Lost);
            // A stream cannot say why it was refused, so a fetch finds out whether the roster is
            // gone.
            if self.signals.river_source.read_value().query.contains("roster=") {
                self.refresh();
            }
        }
        let failures = self.failures.replace(self.failures.get() + 1);
        let pause = Duration::from_secs(2_u64.saturating_pow(failures).min(LONGEST_RETRY_SECONDS));
        let live = self.clone();
        set_timeout(move || live.connect(), pause.mul_f64(0.5 + js_sys::Math::random() / 2.0));
    }

    fn hear(self: &Rc<Self>, news: News, seq: Option<i64>) {
        self.seq.set(seq.unwrap_or(self.seq.get()));
        match news {
            News::Item(item) => {
                pane::note_change(&item);
                self.signals.list.update(|list| list.arrive(*item))
            }
            News::Remove(id) => self.signals.list.update(|list| list.remove(&id)),
            News::Ready => {
                self.failures.set(0);
                self.signals.connection.set(Connection::Live);
                // The stream does not replay changes to the archive, so the first page is fetched
                // again.
                self.refresh();
            }
            // Old pages need no `RIVER_CHANGED`: the unread counts are polled every minute anyway.
            News::Archive => return self.refresh(),
            News::Reset => {
                self.is_void.set(true);
                self.refresh();
            }
            News::Lost => return self.lose(),
        }
        browser::announce(RIVER_CHANGED);
        self.settle_soon();
    }

    fn settle_soon(self: &Rc<Self>) {
        if !self.is_gathering.replace(true) {
            let live = self.clone();
            set_timeout(move || live.settle(), GATHER);
        }
    }

    /// Lets waiting items in if the reader is at the top.
    fn settle(self: &Rc<Self>) {
        self.is_gathering.set(false);
        let Signals { list, is_holding, .. } = self.signals;
        let is_free = browser::is_visible() && is_at_top();
        is_holding.set(!is_free);
        if !is_free {
            return;
        }
        if list.with_untracked(|list| list.news(&[]) > 0) {
            list.update(List::release);
        }
        if self.is_stale.get() && self.may_restart() {
            self.refresh();
        }
    }

    fn may_restart(&self) -> bool {
        let is_paged = self.signals.list.with_untracked(|list| !list.cuts.is_empty());
        is_at_top() && (self.is_void.get() || !is_paged)
    }

    fn glance(self: &Rc<Self>) {
        if !browser::is_visible() {
            self.refresh();
        }
    }

    /// Fetches the first page again, one request at a time.
    fn refresh(self: &Rc<Self>) {
        self.is_stale.set(true);
        if self.is_refreshing.replace(true) {
            return;
        }
        self.is_stale.set(false);
        let live = self.clone();
        spawn_local(async move {
            let river_source = live.signals.river_source.get_value();
            let answer = river_source
                .draw(None, None)
                .await
                .ok()
                .filter(|_| river_source == live.signals.river_source.get_value());
            live.is_refreshing.set(false);
            // If the server is gone the stream reports that, and the list is refreshed when it is
            // back.
            let Some(slice) = answer else { return };
            let Signals { list, notice, emptiness, .. } = live.signals;
            notice.set(slice.notice);
            emptiness.set(slice.emptiness);
            if slice.is_gone {
                return live.signals.connection.set(Connection::Gone);
            }
            if browser::is_visible() && live.may_restart() {
                let seq = if live.is_void.take() { i64::MAX } else { slice.seq };
                list.update(|list| list.restart(slice.items, slice.next, seq));
                if seq == i64::MAX {
                    live.resume_from(slice.seq);
                }
            } else {
                live.is_stale.set(true);
                let news = slice.items.into_iter().filter(|item| item.seq > live.seq.get());
                list.update(|list| news.for_each(|item| list.arrive(item)));
            }
            live.settle_soon();
        });
    }
}

/// Whether the reader is at the top and idle. Someone who has opened or selected an item is reading
/// it, wherever it is.
fn is_at_top() -> bool {
    let is_reading =
        browser::first(".river :is(.panel, details[open], .entry:focus, [data-current])").is_some();
    !is_reading && window().scroll_y().is_ok_and(|scrolled| scrolled < TOP)
}
