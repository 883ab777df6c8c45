//! Code page 437 as the screen shows it: the control codes are pictures too.

use std::sync::LazyLock;

static GLYPHS: LazyLock<Vec<char>> = LazyLock::new(|| {
    let pictures = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
    let upper = "⌂ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»\
                 ░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀\
                 αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
    pictures.chars().chain(' '..='~').chain(upper.chars()).collect()
});

/// The character that `code` shows. It is never a control character.
pub fn to_char(code: u8) -> char {
    GLYPHS[usize::from(code)]
}

/// Bytes as text, in which ASCII's control characters stay what they are.
pub fn to_text(bytes: &[u8]) -> String {
    bytes.iter().map(|&code| if code.is_ascii() { code.into() } else { to_char(code) }).collect()
}

/// The code for `character`, if the code page has it. ASCII's control characters keep their codes.
pub fn from_char(character: char) -> Option<u8> {
    match character {
        '\0'..='\x7f' => Some(character as u8),
        _ => (0..=u8::MAX).find(|&code| to_char(code) == character),
    }
}

/// The code for `character`, or that of `?` if the code page lacks it.
pub fn from_char_lossy(character: char) -> u8 {
    from_char(character).unwrap_or(b'?')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn landmarks_are_where_the_code_page_has_them() {
        for (code, character) in [(0x01, '☺'), (0x41, 'A'), (0x82, 'é'), (0xC9, '╔'), (0xFE, '■')] {
            assert_eq!((to_char(code), from_char(character)), (character, Some(code)));
        }
        assert_eq!(GLYPHS.len(), 256);
        assert_eq!(from_char('€'), None);
    }
}
