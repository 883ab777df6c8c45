//! Playing the host's keys on the PC's keyboard, so that none is lost and none sticks.

use std::collections::{BTreeMap, BTreeSet};

use super::keymap::Action;
use crate::bios::keymap;
use crate::hardware::bus::Input;
use crate::machine::typist::{self, Stroke};
use crate::{Key, Machine, Time};

/// Keys that reach the window together are spread out, to give the cable time for each.
const GAP: Time = Time::from_millis(3);
/// Two frames: long enough for a guest that looks at the keys once a frame.
pub const SHORTEST_PRESS: Time = Time::from_millis(30);
/// Round times keep a recording easy to read and edit.
const GRAIN: Time = Time::from_millis(1);

const SHIFTS: [Key; 2] = [Key::LeftShift, Key::RightShift];
const CHORDS: [Key; 4] = [Key::LeftCtrl, Key::RightCtrl, Key::LeftAlt, Key::RightAlt];

pub fn soon(machine: &Machine) -> Time {
    GRAIN * (machine.time() / GRAIN + 1)
}

#[derive(Default)]
pub struct Hands {
    /// The keys that are down, and since when.
    held: BTreeMap<Key, Time>,
    free: Time,
    /// The locks that are no longer as the BIOS set them at power-on.
    toggled: BTreeSet<Key>,
}

impl Hands {
    pub fn act(&mut self, action: Action, machine: &mut Machine) {
        self.match_locks(action, machine);
        match action {
            // This is the host's auto-repeat. The PC's keyboard has its own.
            Action::Down(key, _) if self.held.contains_key(&key) => {}
            Action::Down(key, character) => {
                match character.and_then(|character| self.other_stroke(key, character)) {
                    Some(stroke) => self.play(stroke, machine),
                    None => self.set(key, true, machine),
                }
            }
            Action::Up(key) => self.set(key, false, machine),
            Action::Type(character) => self.play(typist::stroke(character).unwrap_or_default(), machine),
            Action::ReleaseAll => self.held.clone().into_keys().for_each(|key| self.set(key, false, machine)),
        }
    }

    /// minifb does not tell of the host's locks, but the character that a key makes gives them away.
    fn match_locks(&mut self, action: Action, machine: &mut Machine) {
        let Action::Down(key, character) = action else { return };
        let shifted = SHIFTS.iter().any(|shift| self.held.contains_key(shift));
        let has_digit = keymap::keypad_digit(key).is_some() || key == Key::KeypadPeriod;
        let (lock, toggled) = match character {
            Some(letter) if letter.is_ascii_alphabetic() => {
                (Key::CapsLock, letter.is_ascii_uppercase() != shifted)
            }
            _ if has_digit && self.held.is_empty() => (Key::NumLock, character.is_none()),
            _ => return,
        };
        if self.toggled.contains(&lock) != toggled {
            typist::tap(lock).into_iter().for_each(|(key, down)| self.set(key, down, machine));
        }
    }

    /// Where the host's layout is not the US one, the keys that give the character which was meant.
    fn other_stroke(&self, key: Key, character: char) -> Option<Stroke> {
        let is_down = |keys: &[Key]| keys.iter().any(|key| self.held.contains_key(key));
        let on_keypad =
            key.is_extended() || key == Key::KeypadStar || key.scan_code() >= Key::Keypad7.scan_code();
        // On Windows and macOS, the right Alt is AltGr or Option, which make characters.
        if on_keypad || is_down(&CHORDS) && !is_down(&[Key::RightAlt]) {
            return None;
        }
        let stroke = typist::stroke(character).ok()?;
        let shift_agrees =
            character.is_ascii_alphabetic() || character == ' ' || is_down(&SHIFTS) == (stroke.len() > 2);
        (!(stroke.contains(&(key, true)) && shift_agrees)).then_some(stroke)
    }

    /// Plays a stroke with Shift, Ctrl and Alt out of its way.
    fn play(&mut self, stroke: Stroke, machine: &mut Machine) {
        let lifted: Vec<Key> =
            SHIFTS.into_iter().chain(CHORDS).filter(|key| self.held.contains_key(key)).collect();
        let moves =
            lifted.iter().map(|&key| (key, false)).chain(stroke).chain(lifted.iter().map(|&key| (key, true)));
        moves.for_each(|(key, down)| self.set(key, down, machine));
    }

    fn set(&mut self, key: Key, down: bool, machine: &mut Machine) {
        let mut time = self.free.max(soon(machine));
        match self.held.remove(&key) {
            _ if down => _ = self.held.insert(key, time),
            Some(since) => time = time.max(since + SHORTEST_PRESS),
            None => return,
        }
        if down && matches!(key, Key::CapsLock | Key::NumLock) && !self.toggled.remove(&key) {
            self.toggled.insert(key);
        }
        self.free = time + GAP;
        machine.queue(Input::key(time, key, down));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kit::console;

    fn typed(actions: &[Action]) -> String {
        let mut machine = Machine::with_guest(|pc| _ = console::read_line(pc));
        let mut hands = Hands::default();
        actions.iter().for_each(|&action| hands.act(action, &mut machine));
        machine.step(Time::from_secs(5)).unwrap();
        machine.console().into()
    }

    #[test]
    fn a_burst_longer_than_the_keyboards_buffer_arrives_whole() {
        assert_eq!(typed(&[Action::Down(Key::A, Some('a')), Action::Up(Key::A)].repeat(40)), "a".repeat(40));
    }

    #[test]
    fn the_hosts_repeat_is_dropped_and_losing_the_focus_lets_go() {
        assert_eq!(
            typed(&[Action::Down(Key::A, Some('a')), Action::Down(Key::A, Some('a')), Action::ReleaseAll]),
            "a"
        );
    }

    #[test]
    fn the_locks_follow_the_hosts() {
        let tap = |key, character| [Action::Down(key, character), Action::Up(key)];
        let caps = [tap(Key::A, Some('A')), tap(Key::CapsLock, None), tap(Key::A, Some('a'))];
        let digits = [tap(Key::NumLock, None), tap(Key::Keypad1, Some('1')), tap(Key::Keypad2, None)];
        assert_eq!(typed([caps, digits].as_flattened().as_flattened()), "Aa1");
    }

    #[test]
    fn other_layouts_type_what_is_printed_on_their_keys() {
        let shift = Action::Down(Key::LeftShift, None);
        // Shift-7 on a German keyboard, then Shift-( and é on a French one.
        let german = [shift, Action::Down(Key::Digit7, Some('/')), Action::Up(Key::Digit7)];
        let french = [Action::Type('5'), Action::Up(Key::LeftShift), Action::Type('é')];
        assert_eq!(typed(&[german, french].concat()), "/5é");
        // AltGr-ß on a German one, as Windows sends it.
        let alt_gr = [Action::Down(Key::LeftCtrl, None), Action::Down(Key::RightAlt, None)];
        assert_eq!(typed(&[&alt_gr[..], &[Action::Down(Key::Minus, Some('\\'))]].concat()), "\\");
    }
}
