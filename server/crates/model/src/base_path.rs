//! Serving under a path. Code everywhere writes addresses from the root, and this type moves them.

/// The path of the public URL, with no final slash. It is empty unless the service lives under a path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BasePath(String);

impl BasePath {
    pub fn new(path: &str) -> Self {
        Self(path.trim_end_matches('/').into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Where a browser finds an address that is written from the root. Any other address stays as it is.
    pub fn at(&self, address: &str) -> String {
        let is_ours = address.starts_with('/') && !address.starts_with("//");
        [if is_ours { &self.0 } else { "" }, address].concat()
    }

    /// The address from the root, or `None` if it does not lie under this path.
    pub fn strip(&self, address: &str) -> Option<String> {
        match address.strip_prefix(&self.0)? {
            rest if rest.starts_with('/') => Some(rest.into()),
            rest => (rest.is_empty() || rest.starts_with('?')).then(|| format!("/{rest}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_addresses_are_moved_and_only_those_are_moved_back() {
        let base = BasePath::new("/news/");
        assert_eq!(base.at("/wikis?q=a"), "/news/wikis?q=a");
        for other in ["//a.example/", "https://a.example/", "#top", "?page=2"] {
            assert_eq!(base.at(other), other);
        }
        assert_eq!(base.strip("/news?q=a").as_deref(), Some("/?q=a"));
        assert_eq!(base.strip("/news/wikis").as_deref(), Some("/wikis"));
        assert_eq!(base.strip("/newsletter"), None);
    }
}
