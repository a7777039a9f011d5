//! Which hosts are neither crawled nor shown.

use protocol::{Host, HostPattern};

#[derive(Debug, Default)]
pub struct BlockList {
    pub blocked: Vec<HostPattern>,
    /// The community that the crawl keeps to, or nothing for the whole federation.
    pub only: Vec<HostPattern>,
}

impl BlockList {
    pub fn covers(&self, host: &Host) -> bool {
        self.leaves_out(host) || self.blocked.iter().any(|block| block.matches(host))
    }

    /// Whether the host is outside the community.
    pub fn leaves_out(&self, host: &Host) -> bool {
        !self.only.is_empty() && !self.only.iter().any(|member| member.matches(host))
    }
}
