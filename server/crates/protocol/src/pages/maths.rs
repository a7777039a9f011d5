//! Renders the TeX of `math` and `mathjax` items as MathML.

use std::sync::LazyLock;

use html_escape::encode_text;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use super::markup::line;

/// The parser recurses for each command and group, so a formula with more of them stays as text.
const MOST_COMMANDS: usize = 200;

const DELIMITERS: [(&str, &str, MathDisplay); 3] = [
    ("\\(", "\\)", MathDisplay::Inline),
    ("\\[", "\\]", MathDisplay::Block),
    ("$$", "$$", MathDisplay::Block),
];

const TAGS: &str = "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot \
    mrow mspace msqrt msub msubsup msup mtable mtd mtext mtr munder munderover";
const ATTRIBUTES: &str = "accent accentunder display displaystyle form height largeop linethickness \
    lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy symmetric width";

/// Renders an item's text, which is prose with formulas in it.
pub(super) fn render(mut source: &str, link: &str) -> String {
    let mut html = String::new();
    while let Some((prose, tex, display, rest)) = first_formula(source) {
        html += &line(prose, link);
        html +=
            &formula(tex, display).unwrap_or_else(|| format!("<code>{}</code>", encode_text(tex)));
        source = rest;
    }
    html + &line(source, link)
}

fn first_formula(source: &str) -> Option<(&str, &str, MathDisplay, &str)> {
    let (at, (open, close, display)) = source.match_indices(['\\', '$']).find_map(|(at, _)| {
        Some((at, DELIMITERS.into_iter().find(|(open, ..)| source[at..].starts_with(open))?))
    })?;
    let (tex, rest) = source[at + open.len()..].split_once(close)?;
    Some((&source[..at], tex, display, rest))
}

fn formula(tex: &str, display: MathDisplay) -> Option<String> {
    // The converter can write links and styles, which a wiki must not put on our pages.
    static CLEANER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
        let mut cleaner = ammonia::Builder::empty();
        cleaner.tags(TAGS.split_whitespace().collect());
        cleaner.generic_attributes(ATTRIBUTES.split_whitespace().collect());
        cleaner
    });
    if tex.matches(['\\', '{', '^', '_']).count() > MOST_COMMANDS {
        return None;
    }
    let converter = LatexToMathML::new(MathCoreConfig::default()).ok()?;
    let converted = converter.convert_with_local_state(tex, display).ok()?;
    Some(CLEANER.clean(&converted.mathml).to_string())
}
