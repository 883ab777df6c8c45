//! Backslash escapes, so that any text fits on one line of a script or a command.

const ESCAPES: [(char, char); 8] = [
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('b', '\x08'),
    ('e', '\x1b'),
    ('s', ' '),
    ('#', '#'),
    ('\\', '\\'),
];

/// Replaces `\n` (Enter), `\r`, `\t`, `\b` (Backspace), `\e` (Esc), `\s` (space), `\#` and `\\`.
/// Any other escape is an error, which says so.
pub fn unescape(text: &str) -> Result<String, String> {
    let mut characters = text.chars();
    let mut plain = String::new();
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        let letter = characters.next();
        let known = ESCAPES
            .iter()
            .find(|(known, _)| Some(*known) == letter.map(|letter| letter.to_ascii_lowercase()));
        let unknown = || {
            format!("unknown escape \\{}; a backslash itself is \\\\", letter.unwrap_or(' ').escape_debug())
        };
        plain.push(known.ok_or_else(unknown)?.1);
    }
    Ok(plain)
}

pub(super) fn escape(text: &str) -> String {
    let escaped = |character| match ESCAPES.iter().find(|(_, plain)| *plain == character) {
        Some((letter, _)) => format!("\\{letter}"),
        None => character.to_string(),
    };
    text.chars().map(escaped).collect()
}
