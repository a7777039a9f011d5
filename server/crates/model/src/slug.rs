//! A page's name within its wiki, and within the federation.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Host, Scheme, text};

/// A page's name in addresses. It has only letters, digits, hyphens and underscores, so it is safe
/// in any path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "sea-orm", derive(sea_orm::DeriveValueType))]
pub struct Slug(String);

impl<'de> Deserialize<'de> for Slug {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let text = String::deserialize(reader)?;
        Self::parse(&text).ok_or_else(|| de::Error::custom(format!("{text:?} is not a slug")))
    }
}

impl Slug {
    const LONGEST: usize = 255;

    pub fn parse(slug: &str) -> Option<Self> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        ((1..=Self::LONGEST).contains(&slug.len()) && slug.bytes().all(allowed))
            .then(|| Self(slug.to_owned()))
    }

    /// The slug that a wiki gives to a page with this title.
    pub fn from_title(title: &str) -> Option<Self> {
        let slug: String = title
            .chars()
            .map(|c| if c.is_whitespace() { '-' } else { c.to_ascii_lowercase() })
            .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
            .collect();
        Self::parse(&slug)
    }

    /// The first words of a title in any script, spelled in ASCII: `cafe-zurich`.
    #[cfg(not(target_family = "wasm"))]
    pub fn spelled_from(title: &str, longest: usize) -> Option<Self> {
        let spelled = deunicode::deunicode_with_tofu(title, "");
        let slug = Self::from_title(&text::shorten(&spelled, longest))?;
        Self::parse(&Vec::from_iter(slug.0.split('-').filter(|word| !word.is_empty())).join("-"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A page's full name, written `HOST/SLUG`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PageName {
    pub host: Host,
    pub slug: Slug,
}

impl PageName {
    /// The path of this page's page view in Tributary.
    pub fn path(&self) -> String {
        format!("/pages/{self}")
    }

    /// The URL that shows the page on its own wiki, beside the welcome page.
    pub fn link(&self, scheme: Scheme) -> String {
        format!("{}/view/welcome-visitors/view/{}", self.host.origin(scheme), self.slug)
    }
}

impl FromStr for PageName {
    type Err = String;

    /// Parses `HOST/SLUG` or a page's URL. From a lineup (`/view/a/other.example/b`) it takes the
    /// last page.
    fn from_str(input: &str) -> Result<Self, String> {
        let pasted = text::unwrap_pasted(input);
        let origin = Host::parse(pasted).map_err(|error| error.to_string())?;
        let address = pasted.split(['?', '#']).next().unwrap_or_default();
        let path = address.split_once("://").map_or(address, |(_, rest)| rest);
        let mut steps = path.split('/').filter(|step| !step.is_empty()).skip(1).collect::<Vec<_>>();
        let last = steps.pop().unwrap_or_default().to_ascii_lowercase();
        let slug = Slug::parse(last.trim_end_matches(".json").trim_end_matches(".html"))
            .ok_or_else(|| {
                format!("{:?} names no page: write it as site/page-slug", text::shorten(input, 80))
            })?;
        let host = steps.pop().and_then(|step| Host::parse(step).ok()).unwrap_or(origin);
        Ok(Self { host, slug })
    }
}

impl fmt::Display for PageName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.host, self.slug)
    }
}

/// The name of a roster that is kept here, or of the wiki page that holds one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RosterName {
    Local(Slug),
    Wiki(PageName),
}

impl FromStr for RosterName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Slug::parse(name).map_or_else(|| name.parse().map(Self::Wiki), |slug| Ok(Self::Local(slug)))
    }
}

impl fmt::Display for RosterName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(slug) => slug.fmt(out),
            Self::Wiki(page) => page.fmt(out),
        }
    }
}

/// Tributary's wiki site offers a page for forking under this slug, followed by an item's number.
pub const KEPT_COPY: &str = "kept-copy-";
