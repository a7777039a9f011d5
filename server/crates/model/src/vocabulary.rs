//! The small closed sets that every layer shares, each value with one spelling everywhere.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[derive(Debug, thiserror::Error)]
#[error("{word:?} is not one of: {}", known.join(", "))]
pub struct UnknownWord {
    word: String,
    known: &'static [&'static str],
}

macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $word:tt,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "sea-orm", derive(sea_orm::DeriveValueType), sea_orm(value_type = "String"))]
        pub enum $name {
            $($(#[$note])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(self.as_str())
            }
        }

        impl FromStr for $name {
            type Err = UnknownWord;

            fn from_str(word: &str) -> Result<Self, UnknownWord> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(UnknownWord { word: word.into(), known: &[$($word),+] }),
                }
            }
        }
    };
}

words!(Scheme {
    Http = "http",
    Https = "https",
});

impl Scheme {
    pub fn other(self) -> Self {
        match self {
            Self::Http => Self::Https,
            Self::Https => Self::Http,
        }
    }
}

words!(SiteKind {
    Wiki = "wiki",
    Instance = "instance",
});

words!(SiteState {
    New = "new",
    Up = "up",
    Down = "down",
    Unresolvable = "unresolvable",
    /// The site requires a login, or has opted out.
    Private = "private",
    /// The operator has blocked the site.
    Blocked = "blocked",
});

impl SiteState {
    pub const UNREACHABLE: [Self; 2] = [Self::Down, Self::Unresolvable];
    pub const WITHHELD: [Self; 2] = [Self::Private, Self::Blocked];

    pub fn is_unreachable(self) -> bool {
        Self::UNREACHABLE.contains(&self)
    }

    /// Whether the site's content is kept from readers.
    pub fn is_withheld(self) -> bool {
        Self::WITHHELD.contains(&self)
    }
}

words!(ItemKind {
    Created = "created",
    Edited = "edited",
    Forked = "forked",
});

words!(
    /// How a site came to be known.
    FoundBy {
        Operator = "operator",
        Import = "import",
        Directory = "directory",
        Peer = "peer",
        Roster = "roster",
        Fork = "fork",
        Reference = "reference",
        Visitor = "visitor",
        Starter = "starter",
        Redirect = "redirect",
    }
);

words!(IncidentKind {
    /// Our own network has failed. The crawler is paused while an outage is open.
    Outage = "outage",
    MassFailure = "mass_failure",
    /// The operator paused the crawler.
    Pause = "pause",
    /// A time when no crawler ran.
    Off = "off",
});

words!(
    /// What can be wrong with our own machine, besides its network.
    TroubleKind {
        Clock = "clock",
        Files = "files",
        Off = "off",
        Database = "database",
    }
);

words!(
    /// How a copy of a page compares with that page.
    Relation {
        Same = "same",
        Newer = "newer",
        Older = "older",
        Diverged = "diverged",
    }
);

words!(
    /// How much of a page the archive holds.
    Completeness {
        Whole = "whole",
        /// The archive had no room for some of the page's inline pictures.
        LacksPictures = "lacks_pictures",
        /// The archive had no room for the page, so it holds only the first paragraph.
        LeftOut = "left_out",
        /// The page could not be fetched, so the synopsis from its sitemap stands in for it.
        Synopsis = "synopsis",
        /// An earlier release stored only a summary of the page.
        Summary = "summary",
    }
);

impl Completeness {
    /// Whether the story and the journal are as the wiki served them.
    pub fn has_all_text(self) -> bool {
        matches!(self, Self::Whole | Self::LacksPictures)
    }
}

words!(
    /// Why another wiki's item matters to a wiki. Of several reasons, the first is given.
    Concern {
        Fork = "fork",
        /// The item changes a page that the wiki forked.
        Source = "source",
        Roster = "roster",
        Reference = "reference",
        Link = "link",
    }
);

impl Concern {
    /// Describes the reason to the wiki's owner.
    pub fn words(self) -> &'static str {
        match self {
            Self::Fork => "Forks your page",
            Self::Source => "Changes a page that you forked",
            Self::Roster => "Adds you to a roster",
            Self::Reference => "References your page",
            Self::Link => "Links to your page",
        }
    }
}

words!(
    /// Items that a reader may choose not to see.
    Noise {
        /// An edit of a few words.
        Small = "small",
        /// A fork with no edits of its own.
        Untouched = "untouched",
        /// An item of a page that every wiki begins with.
        Default = "default",
    }
);

impl Noise {
    pub fn label(self) -> &'static str {
        match self {
            Self::Small => "Small edits",
            Self::Untouched => "Untouched forks",
            Self::Default => "Default pages",
        }
    }
}

words!(
    /// How often a digest comes.
    Cadence {
        Daily = "daily",
        Weekly = "weekly",
    }
);

words!(
    /// What the federation's search looks for.
    Find {
        Words = "words",
        Slugs = "slugs",
        Links = "links",
        Sites = "sites",
        Items = "items",
        Plugins = "plugins",
    }
);

words!(
    /// Whether the federation's search must match all of a query's tokens, or any of them.
    Match {
        And = "and",
        Or = "or",
    }
);

words!(
    /// The wiki pages that every Tributary has.
    OwnPage {
        Welcome = "welcome-visitors",
        River = "federation-river",
        RecentActivity = "recent-activity",
        VisibleFederation = "visible-federation",
        Search = "federation-search",
    }
);

words!(
    /// The kinds of site event.
    SiteEventKind {
        Down = "down",
        Back = "back",
        Moved = "moved",
        Appeared = "appeared",
        /// The wiki lost most of its pages at once.
        Emptied = "emptied",
        /// The wiki turned private. This event appears only in a list that names the wiki.
        Withheld = "withheld",
    }
);

impl SiteEventKind {
    pub fn words(self) -> &'static str {
        match self {
            Self::Down => "went down",
            Self::Back => "came back",
            Self::Moved => "moved",
            Self::Appeared => "appeared",
            Self::Emptied => "emptied",
            Self::Withheld => "withheld",
        }
    }

    /// Returns the kinds that may appear in a list of all sites.
    pub fn public() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|what| *what != Self::Withheld)
    }
}

words!(
    /// What chiefly sets a site's interval.
    Pace {
        Active = "active",
        Asleep = "asleep",
        Failing = "failing",
        Pinned = "pinned",
        Instance = "instance",
    }
);

words!(
    /// What a column of a pasted or uploaded table is taken for.
    ColumnRole {
        Wiki = "wiki",
        Group = "group",
        /// A group that also holds for the blank cells below it, as merged cells are saved.
        MergedGroup = "merged",
        Name = "name",
        Unused = "unused",
    }
);
