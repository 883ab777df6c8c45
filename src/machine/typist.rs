//! From text to keys going down and up at a human pace.

use super::Error;
use crate::bios::keymap;
use crate::cp437;
use crate::hardware::bus::Input;
use crate::hardware::keyboard::Key;
use crate::time::Time;

/// Ten characters a second.
const STROKE: Time = Time::from_millis(100);

/// The keys that go down (true) and up (false) for one character.
pub type Stroke = Vec<(Key, bool)>;

pub fn tap(key: Key) -> Stroke {
    vec![(key, true), (key, false)]
}

fn holding(modifier: Key, keys: impl IntoIterator<Item = Key>) -> Stroke {
    [(modifier, true)].into_iter().chain(keys.into_iter().flat_map(tap)).chain([(modifier, false)]).collect()
}

/// A character that no key has is typed as at a real PC: by its number on the keypad, with Alt held.
pub fn stroke(character: char) -> Result<Stroke, Error> {
    let code = cp437::from_char(if character == '\n' { '\r' } else { character });
    let code = code.filter(|&code| code != 0).ok_or(Error::Untypable(character))?;
    Ok(match keymap::key_for(code) {
        Some((key, false)) => tap(key),
        Some((key, true)) => holding(Key::LeftShift, [key]),
        None => {
            let key = |digit| Key::ALL.iter().copied().find(|&key| keymap::keypad_digit(key) == Some(digit));
            holding(Key::LeftAlt, [code / 100, code / 10 % 10, code % 10].into_iter().filter_map(key))
        }
    })
}

pub fn strokes(text: &str) -> Result<Vec<Stroke>, Error> {
    text.replace("\r\n", "\n").chars().map(stroke).collect()
}

/// One pair of hands: a stroke waits for those before it.
#[derive(Clone, Debug, Default)]
pub struct Typist {
    free: Time,
}

impl Typist {
    pub fn plan(&mut self, earliest: Time, stroke: Stroke) -> impl Iterator<Item = Input> + use<> {
        let start = self.free.max(earliest);
        self.free = start + STROKE;
        let gap = Time::from_picos(STROKE.as_picos() / stroke.len() as u64);
        (0..).zip(stroke).map(move |(place, (key, down))| Input::key(start + gap * place, key, down))
    }
}
