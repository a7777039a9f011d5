//! The subjects that the sandbox's wikis are about, read from `subjects.txt`.

use std::sync::LazyLock;

use protocol::Host;

pub(super) struct Subject {
    /// Names for wikis on this subject.
    pub names: Vec<&'static str>,
    pub about: &'static str,
    /// Pages, each as a title and an opening paragraph.
    pub topics: Vec<(&'static str, &'static str)>,
    /// Paragraphs that fit on any of those pages.
    pub remarks: Vec<&'static str>,
    pub code: Option<&'static str>,
}

pub(super) static SUBJECTS: LazyLock<Vec<Subject>> =
    LazyLock::new(|| include_str!("subjects.txt").split("\n\n").map(Subject::read).collect());

impl Subject {
    /// A block is `names: about`, then lines of `Title: opening`, `- remark` and `$ code`.
    fn read(block: &'static str) -> Self {
        let (head, rest) = block.split_once('\n').unwrap_or_default();
        let (names, about) = head.split_once(": ").unwrap_or_default();
        let marked = |mark| rest.lines().filter_map(move |line| line.strip_prefix(mark));
        let topics = rest.lines().filter(|line| !line.starts_with(['-', '$']));
        Self {
            names: names.split(' ').collect(),
            about,
            topics: topics.filter_map(|line| line.split_once(": ")).collect(),
            remarks: marked("- ").collect(),
            code: marked("$ ").next(),
        }
    }

    /// The subject that a wiki is named for, if any.
    pub fn of(host: &Host) -> Option<&'static Self> {
        let name = host.name().split(['.', '-']).next()?;
        SUBJECTS.iter().find(|subject| subject.names.contains(&name))
    }
}
