//! States and kinds as SQL literals, made from their enums. They are written into the query instead
//! of being bound, so that the planner sees them.

use const_format::formatcp;
use protocol::{IncidentKind, SiteKind, SiteState};

macro_rules! quoted {
    ($($name:ident = $value:expr;)+) => {
        $(pub const $name: &str = {
            const WORD: &str = $value.as_str();
            formatcp!("'{}'", WORD)
        };)+
    };
}

quoted! {
    NEW = SiteState::New;
    UP = SiteState::Up;
    PRIVATE = SiteState::Private;
    BLOCKED = SiteState::Blocked;
    WIKI = SiteKind::Wiki;
    INSTANCE = SiteKind::Instance;
    OFF = IncidentKind::Off;
}

macro_rules! pair {
    ($states:expr) => {{
        const STATES: [SiteState; 2] = $states;
        formatcp!("('{}', '{}')", STATES[0].as_str(), STATES[1].as_str())
    }};
}

pub const WITHHELD: &str = pair!(SiteState::WITHHELD);
pub const UNREACHABLE: &str = pair!(SiteState::UNREACHABLE);

/// The condition that a row of `pages` may be shown. A page is shown when its latest item is. That
/// item is hidden when the page is deleted, its wiki is withheld, or the operator hides it.
pub(crate) const PAGE_IS_SHOWN: &str =
    "EXISTS (SELECT 1 FROM items WHERE items.id = pages.item_id AND hidden = 0) AND NOT pages.gone";

/// `Site::may_be_asked` as a condition, for choosing among sites. It takes the time.
pub(crate) const MAY_BE_ASKED: &str = "coalesce(wait_until, 0) <= ?";

/// The condition that a site of an incident is still down, or has failed ever since it refused us.
pub(crate) const STILL_FAILS: &str =
    formatcp!("(state IN {UNREACHABLE} OR fault IS NOT NULL AND state <> {BLOCKED})");
