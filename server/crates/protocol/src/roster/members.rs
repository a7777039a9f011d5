//! The sites in a roster, once its includes have been followed.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::MOST_MEMBERS;
use crate::Host;

/// A site in a roster. This is a storage format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub host: Host,
    pub category: Option<String>,
    /// The further categories under which a wiki's roster names it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_in: Vec<String>,
    /// The included roster through which this site came.
    pub via: Option<String>,
}

impl Member {
    pub fn new(host: Host, category: Option<String>, via: Option<String>) -> Self {
        Self { host, category, also_in: Vec::new(), via }
    }

    pub fn categories(&self) -> impl Iterator<Item = &String> {
        self.category.iter().chain(&self.also_in)
    }
}

/// Members in their order, each once, up to the cap.
#[derive(Debug, Default)]
pub struct Members {
    list: Vec<Member>,
    positions: HashMap<Host, usize>,
    pub overflowed: bool,
}

impl Members {
    /// This limits the categories that a page can give one site by naming it over and over.
    const MOST_FURTHER_CATEGORIES: usize = 20;

    /// Adds a member. A site that is named again keeps its first position.
    pub fn push(&mut self, member: Member) {
        if self.positions.contains_key(&member.host) {
            return;
        }
        if self.list.len() == MOST_MEMBERS {
            self.overflowed = true;
            return;
        }
        self.positions.insert(member.host.clone(), self.list.len());
        self.list.push(member);
    }

    /// Adds a member. As on a wiki, a site that is named again joins that category too.
    pub fn push_or_file_again(&mut self, member: Member) {
        let Some(&position) = self.positions.get(&member.host) else { return self.push(member) };
        let first = &mut self.list[position];
        if let Some(name) = member.category
            && first.also_in.len() < Self::MOST_FURTHER_CATEGORIES
            && first.categories().all(|known| *known != name)
        {
            first.also_in.push(name);
        }
    }

    pub fn into_list(self) -> Vec<Member> {
        self.list
    }
}
