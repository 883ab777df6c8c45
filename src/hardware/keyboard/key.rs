//! The keys of a 101-key US keyboard, with their names and scan codes.

use std::fmt;
use std::str::FromStr;

/// Announces a key that the 84-key keyboard did not have.
pub const EXTENDED: u8 = 0xE0;
/// Announces the Pause key.
pub const PAUSE_PREFIX: u8 = 0xE1;
/// Set in a scan code when the key comes up.
pub const BREAK: u8 = 0x80;

macro_rules! keys {
    ($($key:ident = $code:literal $name:literal $(| $alias:literal)*,)*) => {
        /// A key, named by what a US keyboard has printed on it.
        ///
        /// It parses from, and prints as, its name in an input script.
        ///
        /// ```
        /// use mode13::Key;
        /// assert_eq!("PageUp".parse(), Ok(Key::PageUp));
        /// assert_eq!(Key::S.scan_code(), 0x1F);
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Key {
            $(#[doc = concat!("`", $name, "`")] $key = $code,)*
        }

        impl Key {
            /// Every key.
            pub const ALL: &[Key] = &[$(Key::$key),*];

            fn names(self) -> &'static [&'static str] {
                match self {
                    $(Key::$key => &[$name $(, $alias)*],)*
                }
            }
        }
    };
}

keys! {
    Escape = 0x01 "esc" | "escape",
    Digit1 = 0x02 "1", Digit2 = 0x03 "2", Digit3 = 0x04 "3", Digit4 = 0x05 "4", Digit5 = 0x06 "5",
    Digit6 = 0x07 "6", Digit7 = 0x08 "7", Digit8 = 0x09 "8", Digit9 = 0x0A "9", Digit0 = 0x0B "0",
    Minus = 0x0C "minus" | "-", Equals = 0x0D "equals" | "=", Backspace = 0x0E "backspace", Tab = 0x0F "tab",
    Q = 0x10 "q", W = 0x11 "w", E = 0x12 "e", R = 0x13 "r", T = 0x14 "t",
    Y = 0x15 "y", U = 0x16 "u", I = 0x17 "i", O = 0x18 "o", P = 0x19 "p",
    LeftBracket = 0x1A "leftbracket" | "[", RightBracket = 0x1B "rightbracket" | "]",
    Enter = 0x1C "enter" | "return", LeftCtrl = 0x1D "ctrl" | "leftctrl" | "control",
    A = 0x1E "a", S = 0x1F "s", D = 0x20 "d", F = 0x21 "f", G = 0x22 "g",
    H = 0x23 "h", J = 0x24 "j", K = 0x25 "k", L = 0x26 "l",
    Semicolon = 0x27 "semicolon" | ";", Apostrophe = 0x28 "apostrophe" | "'", Backquote = 0x29 "backquote" | "`",
    LeftShift = 0x2A "shift" | "leftshift", Backslash = 0x2B "backslash" | "\\",
    Z = 0x2C "z", X = 0x2D "x", C = 0x2E "c", V = 0x2F "v", B = 0x30 "b", N = 0x31 "n", M = 0x32 "m",
    Comma = 0x33 "comma" | ",", Period = 0x34 "period" | ".", Slash = 0x35 "slash" | "/",
    RightShift = 0x36 "rightshift", KeypadStar = 0x37 "kpstar", LeftAlt = 0x38 "alt" | "leftalt",
    Space = 0x39 "space", CapsLock = 0x3A "capslock",
    F1 = 0x3B "f1", F2 = 0x3C "f2", F3 = 0x3D "f3", F4 = 0x3E "f4", F5 = 0x3F "f5", F6 = 0x40 "f6",
    F7 = 0x41 "f7", F8 = 0x42 "f8", F9 = 0x43 "f9", F10 = 0x44 "f10", F11 = 0x57 "f11", F12 = 0x58 "f12",
    NumLock = 0x45 "numlock", ScrollLock = 0x46 "scrolllock",
    Keypad7 = 0x47 "kp7", Keypad8 = 0x48 "kp8", Keypad9 = 0x49 "kp9", KeypadMinus = 0x4A "kpminus",
    Keypad4 = 0x4B "kp4", Keypad5 = 0x4C "kp5", Keypad6 = 0x4D "kp6", KeypadPlus = 0x4E "kpplus",
    Keypad1 = 0x4F "kp1", Keypad2 = 0x50 "kp2", Keypad3 = 0x51 "kp3",
    Keypad0 = 0x52 "kp0", KeypadPeriod = 0x53 "kpperiod",
    KeypadEnter = 0xE01C "kpenter", RightCtrl = 0xE01D "rightctrl", KeypadSlash = 0xE035 "kpslash",
    PrintScreen = 0xE037 "printscreen", RightAlt = 0xE038 "rightalt",
    Home = 0xE047 "home", Up = 0xE048 "up", PageUp = 0xE049 "pageup" | "pgup",
    Left = 0xE04B "left", Right = 0xE04D "right",
    End = 0xE04F "end", Down = 0xE050 "down", PageDown = 0xE051 "pagedown" | "pgdn",
    Insert = 0xE052 "insert" | "ins", Delete = 0xE053 "delete" | "del",
    Pause = 0xE145 "pause",
}

impl Key {
    /// Whether it is a Shift, Ctrl, Alt or lock key.
    pub fn is_modifier(self) -> bool {
        use Key::*;
        matches!(
            self,
            LeftShift
                | RightShift
                | LeftCtrl
                | RightCtrl
                | LeftAlt
                | RightAlt
                | CapsLock
                | NumLock
                | ScrollLock
        )
    }

    /// The make code as port 60h gives it (set 1), without any E0h or E1h prefix.
    pub const fn scan_code(self) -> u8 {
        self as u8
    }

    /// Whether E0h comes before the scan code.
    pub const fn is_extended(self) -> bool {
        (self as u16 >> 8) as u8 == EXTENDED
    }

    /// The key that sends this make code, after E0h or not.
    pub fn from_scan_code(code: u8, extended: bool) -> Option<Key> {
        Key::ALL.iter().copied().find(|key| key.scan_code() == code && key.is_extended() == extended)
    }

    /// The bytes that the key sends as it goes down or comes up.
    pub(super) fn bytes(self, down: bool) -> Vec<u8> {
        let code = self.scan_code() | if down { 0 } else { BREAK };
        let shift = Key::LeftShift.scan_code();
        match self {
            // Both pose as the key combinations that they replaced, and Pause never says that it is up.
            Key::Pause if down => vec![PAUSE_PREFIX, 0x1D, 0x45, PAUSE_PREFIX, 0x9D, 0xC5],
            Key::Pause => vec![],
            Key::PrintScreen if down => vec![EXTENDED, shift, EXTENDED, code],
            Key::PrintScreen => vec![EXTENDED, code, EXTENDED, shift | BREAK],
            _ if self.is_extended() => vec![EXTENDED, code],
            _ => vec![code],
        }
    }
}

/// No key has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown key {0:?}; keys have names such as a, 5, enter, esc, space, left, f1 and kp7")]
pub struct UnknownKey(String);

impl FromStr for Key {
    type Err = UnknownKey;

    fn from_str(name: &str) -> Result<Key, UnknownKey> {
        let named = |key: &Key| key.names().iter().any(|known| known.eq_ignore_ascii_case(name));
        Key::ALL.iter().copied().find(named).ok_or_else(|| UnknownKey(name.into()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names()[0])
    }
}
