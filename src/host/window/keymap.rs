//! From minifb's keys and characters to the PC's keys.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;

use minifb::Key as Host;

use crate::Key;

#[derive(Clone, Copy, Debug)]
pub enum HostInput {
    Key(Host, bool),
    Character(char),
}

/// Polling the keys would lose one that goes down and up between two frames. This gets both, in order.
pub struct Listener(pub Sender<HostInput>);

impl minifb::InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code).filter(|character| !character.is_control()) {
            _ = self.0.send(HostInput::Character(character));
        }
    }

    fn set_key_state(&mut self, key: Host, down: bool) {
        _ = self.0.send(HostInput::Key(key, down));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// With the character that the host's layout makes of it.
    Down(Key, Option<char>),
    Up(Key),
    /// A character from a key that minifb has no name for, such as the digit row of a French keyboard.
    Type(char),
    /// The focus has gone, and the window will not hear of keys that come up.
    ReleaseAll,
}

/// On X11 minifb names a key by what it types, and elsewhere by where it is. Either way a letter is to be the
/// PC's key for that letter, for as long as it is held.
#[derive(Default)]
pub struct Layout {
    moved: BTreeMap<Key, Key>,
}

impl Layout {
    pub fn actions(&mut self, inputs: impl Iterator<Item = HostInput>, lost_focus: bool) -> Vec<Action> {
        let mut actions = Vec::new();
        for input in inputs {
            match (input, actions.last_mut()) {
                (HostInput::Character(character), Some(Action::Down(key, typed @ None))) if prints(*key) => {
                    *typed = Some(character)
                }
                (HostInput::Character(character), _) => actions.push(Action::Type(character)),
                // It is about to switch programs, and on macOS minifb never tells that the focus has gone.
                (HostInput::Key(Host::LeftSuper | Host::RightSuper, true), _) => {
                    actions.push(Action::ReleaseAll)
                }
                (HostInput::Key(key, true), _) => {
                    actions.extend(pc_key(key).map(|key| Action::Down(key, None)))
                }
                (HostInput::Key(key, false), _) => actions.extend(pc_key(key).map(Action::Up)),
            }
        }
        actions.extend(lost_focus.then_some(Action::ReleaseAll));
        actions.into_iter().map(|action| self.by_letter(action)).collect()
    }

    fn by_letter(&mut self, action: Action) -> Action {
        match action {
            Action::Down(place, character) => {
                let letter = character
                    .filter(char::is_ascii_alphabetic)
                    .and_then(|letter| letter.to_string().parse().ok());
                Action::Down(*self.moved.entry(place).or_insert(letter.unwrap_or(place)), character)
            }
            Action::Up(place) => Action::Up(self.moved.remove(&place).unwrap_or(place)),
            other => other,
        }
    }
}

fn prints(key: Key) -> bool {
    !key.is_modifier() && !matches!(key, Key::F11 | Key::F12)
}

macro_rules! keys {
    ($host:expr; $($same:ident)*; $($theirs:ident => $ours:ident),*) => {
        match $host {
            $(Host::$same => Some(Key::$same),)*
            $(Host::$theirs => Some(Key::$ours),)*
            _ => None,
        }
    };
}

fn pc_key(host: Host) -> Option<Key> {
    keys! {
        host;
        A B C D E F G H I J K L M N O P Q R S T U V W X Y Z F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
        Up Down Left Right Home End PageUp PageDown Insert Delete Backspace Enter Escape Space Tab Pause
        Apostrophe Backquote Backslash Comma LeftBracket Minus Period RightBracket Semicolon Slash
        NumLock CapsLock ScrollLock LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt;
        Equal => Equals, Key0 => Digit0, Key1 => Digit1, Key2 => Digit2, Key3 => Digit3, Key4 => Digit4,
        Key5 => Digit5, Key6 => Digit6, Key7 => Digit7, Key8 => Digit8, Key9 => Digit9,
        NumPad0 => Keypad0, NumPad1 => Keypad1, NumPad2 => Keypad2, NumPad3 => Keypad3, NumPad4 => Keypad4,
        NumPad5 => Keypad5, NumPad6 => Keypad6, NumPad7 => Keypad7, NumPad8 => Keypad8, NumPad9 => Keypad9,
        NumPadDot => KeypadPeriod, NumPadSlash => KeypadSlash, NumPadAsterisk => KeypadStar,
        NumPadMinus => KeypadMinus, NumPadPlus => KeypadPlus, NumPadEnter => KeypadEnter
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_that_is_elsewhere_on_the_hosts_keyboard_can_be_held() {
        let mut layout = Layout::default();
        // The key where a US keyboard has W, on a French one.
        let down = [HostInput::Key(Host::W, true), HostInput::Character('z')];
        assert_eq!(layout.actions(down.into_iter(), false), [Action::Down(Key::Z, Some('z'))]);
        assert_eq!(layout.actions([HostInput::Key(Host::W, false)].into_iter(), false), [Action::Up(Key::Z)]);
    }
}
