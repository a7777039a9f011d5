//! Plain text, made fit to store and to show.

use std::borrow::Cow;

/// Drops the characters that XML forbids, which include the NUL that PostgreSQL refuses.
pub fn printable(text: &str) -> Cow<'_, str> {
    let forbidden = |c: char| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    // Looking at bytes is several times quicker, and nearly every text passes.
    let is_suspect = |byte: u8| byte < b' ' && byte != b'\n' || byte == 0xef;
    if text.bytes().fold(false, |any, byte| any | is_suspect(byte)) && text.contains(forbidden) {
        text.replace(forbidden, "").into()
    } else {
        text.into()
    }
}

/// Returns the text's words, with one space between each.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

/// Cuts a text to at most `most` characters and an ellipsis, between words where possible.
pub fn shorten(text: &str, most: usize) -> String {
    let Some((end, _)) = (text.len() > most).then(|| text.char_indices().nth(most)).flatten()
    else {
        return text.to_owned();
    };
    let kept = &text[..end];
    let word_end = kept.rfind(char::is_whitespace).filter(|&at| at > end / 2).unwrap_or(end);
    format!("{}…", kept[..word_end].trim_end())
}

/// Strips the quotes, brackets, punctuation and invisible characters that come along with a paste.
pub fn unwrap_pasted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}\"'“”‘’<>,;".contains(c))
}

/// Hashes `parts` with FNV-1a. Fingerprints are stored, so they must not change with the compiler,
/// as `DefaultHasher` may.
pub fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a str>) -> i64 {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0xff]));
    bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    }) as i64
}

/// A fingerprint of `group` and `parts` that sorts beside the others of its group.
pub fn grouped_fingerprint<'a>(group: &'a str, parts: impl IntoIterator<Item = &'a str>) -> i64 {
    const OWN_BITS: i64 = (1 << 44) - 1;
    fingerprint([group]) << 44 | fingerprint([group].into_iter().chain(parts)) & OWN_BITS
}

/// Writes a number with commas, as in "4,157".
pub fn grouped(number: i64) -> String {
    let mut digits = number.unsigned_abs().to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    if number < 0 { format!("−{digits}") } else { digits }
}

/// Writes a count with its noun, as in "1 site" or "4,157 sites".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as i64), if count == 1 { "" } else { "s" })
}

/// Whether the character's script puts no spaces between words, or joins particles to them: Thai,
/// Lao, Burmese, Khmer, Japanese, Chinese and Korean.
pub fn is_spaceless(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{1100}'..='\u{11ff}'
        | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a spreadsheet would run the cell as a formula, ignoring any leading apostrophes.
fn could_run(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'');
    cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@'])
}

/// An apostrophe keeps a spreadsheet from running a cell.
pub fn guarded_cell(cell: String) -> String {
    if could_run(&cell) { format!("'{cell}") } else { cell }
}

pub fn unguarded_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| could_run(rest)).unwrap_or(cell)
}
