//! Host names with letters beyond ASCII, which are stored as `xn--…`.

use idna::punycode;

/// Returns a number for a letter's script. Those that Chinese, Japanese and Korean mix count as one.
fn script(letter: char) -> u32 {
    match u32::from(letter) {
        ..0x250 | 0x1e00..0x1f00 => 0,
        0x3040..0xd7b0 => 1,
        other => other >> 7,
    }
}

/// Returns a host as its owner writes it. A part that mixes scripts stays as it is stored, since it
/// may be made to look like another wiki's.
pub fn readable(host: &str) -> String {
    let (name, port) = host.split_at(host.rfind(':').unwrap_or(host.len()));
    let label = |label: &str| {
        let decoded = label.strip_prefix("xn--").and_then(punycode::decode_to_string);
        let has_one_script = |text: &String| {
            let mut letters = text.chars().filter(|it| !it.is_ascii_digit() && *it != '-');
            letters.next().is_some_and(|first| {
                first.is_alphabetic() && letters.all(|it| script(it) == script(first))
            })
        };
        decoded.filter(has_one_script).unwrap_or_else(|| label.into())
    };
    Vec::from_iter(name.split('.').map(label)).join(".") + port
}

/// Returns some parts of a name as they are stored.
pub fn as_stored(typed: &str) -> String {
    let label = |label: &str| match punycode::encode_str(label).filter(|_| !label.is_ascii()) {
        Some(encoded) => format!("xn--{encoded}"),
        None => label.into(),
    };
    Vec::from_iter(typed.to_lowercase().split('.').map(label)).join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_reads_as_typed_unless_it_mixes_scripts() {
        for name in ["bücher.example", "пример.рф", "例え.example", "plain.example"] {
            assert_eq!(readable(&format!("{}:3000", as_stored(name))), format!("{name}:3000"));
        }
        let mixed = as_stored("\u{430}pple.example");
        assert_eq!(
            (readable(&mixed).as_str(), mixed.as_str()),
            ("xn--pple-43d.example", "xn--pple-43d.example")
        );
    }
}
