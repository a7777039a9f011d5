//! A page's copies as readers see them.

use app::data::details::{Family, PageCopy};
use policy::pages::family::{Branch, Member, tree};
use protocol::{PageName, Relation, Slug};

pub fn family_view(store::Family { members, left_out }: &store::Family, slug: &Slug) -> Family {
    let roots = tree(members).iter().map(|root| branch(root, None, members, slug)).collect();
    Family { roots, size: members.len() + left_out, left_out: *left_out }
}

fn branch(
    Branch(index, forks): &Branch,
    parent: Option<&Member>,
    members: &[Member],
    slug: &Slug,
) -> PageCopy {
    let own = &members[0];
    let member = &members[*index];
    let source = member
        .ancestors()
        .last()
        .filter(|source| parent.is_none_or(|parent| parent.host != **source));
    let own_name = PageName { host: own.host.clone(), slug: slug.clone() };
    let mut copy = copy_view(&own_name, member, member.relation_to(own));
    copy.comparison.take_if(|_| own.edits.is_none());
    PageCopy {
        standing: if *index == 0 { "this copy".into() } else { copy.standing.clone() },
        forked_from: source.map(ToString::to_string),
        forks: forks.iter().map(|fork| branch(fork, Some(member), members, slug)).collect(),
        ..copy
    }
}

/// Builds the view of one `copy` of `page`.
pub fn copy_view(page: &PageName, copy: &Member, relation: Relation) -> PageCopy {
    let differs = relation != Relation::Same && copy.edits.is_some();
    PageCopy {
        site: copy.host.to_string(),
        link: PageName { host: copy.host.clone(), slug: page.slug.clone() }.path(),
        updated_ms: copy.updated_at.0,
        forked_from: None,
        standing: relation.to_string(),
        comparison: differs.then(|| format!("{}/diff?with={}", page.path(), copy.host)),
        forks: Vec::new(),
    }
}
