//! The small parts that the operator's pages share.

use leptos::prelude::*;

use super::base_path::at;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Warn,
    Bad,
    Quiet,
}

impl Tone {
    /// Returns the tone's CSS class. The stylesheet gives each tone a symbol as well as a colour.
    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Good => "tone-good",
            Self::Warn => "tone-warn",
            Self::Bad => "tone-bad",
            Self::Quiet => "tone-quiet",
        }
    }
}

/// A state in a word or two.
#[derive(Clone, Debug)]
pub struct Badge(pub Tone, pub String);

impl Badge {
    pub(crate) fn view(self) -> AnyView {
        view! { <span class=format!("mark {}", self.0.class())>{self.1}</span> }.into_any()
    }
}

/// The answer to a page's question, in one line.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub tone: Tone,
    pub headline: String,
    pub detail: String,
    /// The label and address of each page that tells more.
    pub links: Vec<(String, String)>,
}

impl Verdict {
    pub fn new(tone: Tone, headline: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { tone, headline: headline.into(), detail: detail.into(), links: Vec::new() }
    }

    pub(crate) fn view(self) -> AnyView {
        view! {
            <p class=format!("verdict {}", self.tone.class())>
                <strong class="mark" role="status">{self.headline}</strong>
                " "
                <span>{self.detail}</span>
                {self.links.into_iter().map(|(words, href)| view! { " "<a href=at(href)>{words}</a> }).collect_view()}
            </p>
        }
        .into_any()
    }
}

#[derive(Clone, Debug)]
pub struct Tab {
    pub label: String,
    pub href: String,
    pub is_current: bool,
}

pub(crate) fn tabs(label: &'static str, tabs: Vec<Tab>) -> AnyView {
    let link = |tab: Tab| {
        view! { <a href=at(tab.href) aria-current=tab.is_current.then_some("true")>{tab.label}</a> }
    };
    view! { <nav class="switch" aria-label=label>{tabs.into_iter().map(link).collect_view()}</nav> }
        .into_any()
}

/// A headline number.
#[derive(Clone, Debug)]
pub struct Stat {
    pub label: &'static str,
    pub value: String,
    pub href: Option<String>,
}

pub(crate) fn stats(stats: Vec<Stat>) -> AnyView {
    let tile = |stat: Stat| {
        let value = match stat.href {
            Some(href) => view! { <a href=at(href)>{stat.value}</a> }.into_any(),
            None => stat.value.into_any(),
        };
        view! { <div><dt>{stat.label}</dt><dd>{value}</dd></div> }
    };
    view! { <dl class="stats">{stats.into_iter().map(tile).collect_view()}</dl> }.into_any()
}

pub(crate) fn hidden_fields(fields: Vec<(&'static str, String)>) -> AnyView {
    let input = |(name, value)| view! { <input type="hidden" name=name value=value /> };
    fields.into_iter().map(input).collect_view().into_any()
}

/// A form that is only a button.
pub(crate) fn post_button(
    action: impl Into<String>,
    label: impl Into<String>,
    fields: Vec<(&'static str, String)>,
) -> AnyView {
    let (action, label): (String, String) = (action.into(), label.into());
    view! {
        <form method="post" action=at(action)>
            {hidden_fields(fields)}
            <button type="submit">{label}</button>
        </form>
    }
    .into_any()
}

pub(crate) fn page_turner(previous: Option<String>, next: Option<String>) -> Option<AnyView> {
    (previous.is_some() || next.is_some()).then(|| {
        view! {
            <nav class="page-turner" aria-label="Pages">
                {previous.map(|href| view! { <a href=at(href) rel="prev">"← Previous"</a> })}
                {next.map(|href| view! { <a href=at(href) rel="next">"Next →"</a> })}
            </nav>
        }
        .into_any()
    })
}
