//! The US layout: the word that the BIOS stores for each key, scan code high and character low.

use super::regs::word;
use crate::hardware::keyboard::Key;

/// By scan code, up to the space bar.
const PLAIN: &[u8; 0x3A] = b"\0\x1b1234567890-=\x08\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
const SHIFTED: &[u8; 0x3A] = b"\0\x1b!@#$%^&*()_+\x08\0QWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";
/// By scan code, from keypad 7.
const KEYPAD: &[u8; 13] = b"789-456+1230.";
const KEYPAD_WITH_CTRL: [u8; 13] =
    [0x77, 0x8D, 0x84, 0x8E, 0x73, 0x8F, 0x74, 0x90, 0x75, 0x91, 0x76, 0x92, 0x93];

/// In place of the character: one of the grey cursor keys. In place of the scan code: a grey keypad key.
pub const GREY: u8 = 0xE0;
/// In place of the character: a combination that the 84-key BIOS ignored.
pub const ENHANCED_ONLY: u8 = 0xF0;

/// The modifier that counts: Alt outranks Ctrl, and Ctrl outranks Shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    None,
    Shift,
    Ctrl,
    Alt,
}

#[derive(Clone, Copy, Debug)]
pub struct Shifts {
    pub modifier: Modifier,
    pub caps_lock: bool,
    pub num_lock: bool,
}

pub fn translate(key: Key, shifts: Shifts) -> Option<u16> {
    let (code, rank) = (key.scan_code(), shifts.modifier as u8);
    match key {
        Key::KeypadEnter => Some([0xE00D, 0xE00D, 0xE00A, 0xA600][usize::from(rank)]),
        Key::KeypadSlash => Some([0xE02F, 0xE02F, 0x9500, 0xA400][usize::from(rank)]),
        Key::F11 | Key::F12 => Some(word(0x85 + (code - Key::F11.scan_code()) + 2 * rank, 0)),
        _ => match code {
            0x3B..=0x44 => Some(word(code + [0, 25, 35, 45][usize::from(rank)], 0)),
            0x47..=0x53 => keypad(key, shifts),
            _ => typewriter(key, shifts),
        },
    }
}

fn typewriter(key: Key, shifts: Shifts) -> Option<u16> {
    let code = key.scan_code();
    let plain = *PLAIN.get(usize::from(code)).filter(|&&plain| plain != 0)?;
    let letter = plain.is_ascii_lowercase();
    let character = match (shifts.modifier, plain) {
        (_, b' ') | (Modifier::Ctrl, 0x1B) => plain,
        (Modifier::Alt, b'\t') => return Some(0xA500),
        (Modifier::Alt, b'0'..=b'9' | b'-' | b'=') => return Some(word(code + 0x76, 0)),
        (Modifier::Alt, _) if letter => 0,
        (Modifier::Alt, _) => ENHANCED_ONLY,
        (Modifier::Ctrl, b'\t') => return Some(0x9400),
        (Modifier::Ctrl, b'*') => return Some(0x9600),
        (Modifier::Ctrl, b'\r') => b'\n',
        (Modifier::Ctrl, 0x08) => 0x7F,
        (Modifier::Ctrl, b'a'..=b'z' | b'['..=b']') => plain & 0x1F,
        (Modifier::Ctrl, b'2' | b'6' | b'-') => SHIFTED[usize::from(code)] & 0x1F,
        (Modifier::Ctrl, _) => return None,
        (modifier, _) if (modifier == Modifier::Shift) != (letter && shifts.caps_lock) => {
            SHIFTED[usize::from(code)]
        }
        _ => plain,
    };
    Some(word(code, character))
}

fn keypad(key: Key, shifts: Shifts) -> Option<u16> {
    let (code, place) = (key.scan_code(), usize::from(key.scan_code() - Key::Keypad7.scan_code()));
    let sign = matches!(key, Key::KeypadMinus | Key::KeypadPlus);
    let digits = (shifts.modifier == Modifier::Shift) != shifts.num_lock;
    Some(match (shifts.modifier, key.is_extended()) {
        (Modifier::Alt, true) => word(code + 0x50, 0),
        (Modifier::Alt, false) => sign.then_some(word(code, ENHANCED_ONLY))?,
        (Modifier::Ctrl, grey) => word(KEYPAD_WITH_CTRL[place], if grey { GREY } else { 0 }),
        (_, true) => word(code, GREY),
        _ if sign || digits => word(code, KEYPAD[place]),
        _ => word(code, if key == Key::Keypad5 { ENHANCED_ONLY } else { 0 }),
    })
}

/// The digit on a key of the numeric keypad.
pub fn keypad_digit(key: Key) -> Option<u8> {
    let printed = KEYPAD.get(usize::from(key.scan_code().checked_sub(Key::Keypad7.scan_code())?))?;
    (printed.is_ascii_digit() && !key.is_extended()).then(|| printed - b'0')
}

/// The key that types a character, and whether it needs Shift.
pub fn key_for(character: u8) -> Option<(Key, bool)> {
    let find = |table: &[u8]| Key::from_scan_code(table.iter().position(|&c| c == character)? as u8, false);
    let plain = find(PLAIN).filter(|&key| key != Key::KeypadStar).map(|key| (key, false));
    plain.or_else(|| Some((find(SHIFTED)?, true)))
}
