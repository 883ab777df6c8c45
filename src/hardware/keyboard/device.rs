//! The keyboard's own processor: its buffer, typematic repeat and commands.
//!
//! Codes are those that come out of the 8042 after translation (set 1). Other scan code sets, the
//! overrun code and the false shifts around the grey keys are not modelled.

use std::collections::{BTreeSet, VecDeque};

use super::key::{EXTENDED, Key};
use crate::time::Time;

const BUFFER_BYTES: usize = 16;
/// A 500 ms delay, then 10.9 repeats a second.
const DEFAULT_TYPEMATIC: u8 = 0x2B;

const SET_LEDS: u8 = 0xED;
const ECHO: u8 = 0xEE;
const SCAN_CODE_SET: u8 = 0xF0;
const IDENTIFY: u8 = 0xF2;
pub const SET_TYPEMATIC: u8 = 0xF3;
const ENABLE: u8 = 0xF4;
const DISABLE: u8 = 0xF5;
const SET_DEFAULTS: u8 = 0xF6;
const RESEND: u8 = 0xFE;
const RESET: u8 = 0xFF;

pub const ACKNOWLEDGE: u8 = 0xFA;
const SELF_TEST_PASSED: u8 = 0xAA;
/// Pause with Ctrl held sends Scroll Lock's code as an extended key, down and up at once.
const CTRL_BREAK: [u8; 4] = [EXTENDED, 0x46, EXTENDED, 0xC6];

#[derive(Clone, Debug)]
pub struct Device {
    codes: VecDeque<u8>,
    /// The answer to the latest command, which goes out ahead of any codes.
    reply: VecDeque<u8>,
    last_sent: u8,
    /// The keys whose make code went out, and that so owe a break code.
    held: BTreeSet<Key>,
    repeat: Option<(Key, Time)>,
    typematic: u8,
    scanning: bool,
    /// A command that is waiting for its argument.
    command: Option<u8>,
}

impl Device {
    pub fn new() -> Device {
        Device {
            codes: VecDeque::new(),
            reply: VecDeque::new(),
            last_sent: SELF_TEST_PASSED,
            held: BTreeSet::new(),
            repeat: None,
            typematic: DEFAULT_TYPEMATIC,
            scanning: true,
            command: None,
        }
    }

    /// Returns false if the keystroke was lost for want of room.
    pub fn press(&mut self, now: Time, key: Key) -> bool {
        if !self.scanning || self.held.contains(&key) {
            return true;
        }
        let ctrl = self.held.contains(&Key::LeftCtrl) || self.held.contains(&Key::RightCtrl);
        let bytes = if key == Key::Pause && ctrl { CTRL_BREAK.into() } else { key.bytes(true) };
        if self.codes.len() + bytes.len() > BUFFER_BYTES {
            return false;
        }
        self.codes.extend(bytes);
        self.held.insert(key);
        let delay = Time::from_millis(250) * u64::from((self.typematic >> 5 & 3) + 1);
        self.repeat = (key != Key::Pause).then_some((key, now + delay));
        true
    }

    /// A break code always finds room, so that no key is left stuck.
    pub fn release(&mut self, key: Key) {
        if self.held.remove(&key) {
            self.codes.extend(key.bytes(false));
        }
        self.repeat = self.repeat.filter(|&(repeating, _)| repeating != key);
    }

    pub fn next_repeat(&self) -> Time {
        self.repeat.map_or(Time::NEVER, |(_, due)| due)
    }

    /// Repeats are not buffered: one that cannot go out now is skipped.
    pub fn repeat(&mut self) {
        let Some((key, due)) = &mut self.repeat else { return };
        if self.codes.is_empty() {
            self.codes.extend(key.bytes(true));
        }
        let (mantissa, exponent) = (self.typematic & 7, self.typematic >> 3 & 3);
        *due += Time::from_micros(4170) * (u64::from(8 + mantissa) << exponent);
    }

    pub fn has_byte(&self) -> bool {
        !(self.reply.is_empty() && self.codes.is_empty())
    }

    pub fn send(&mut self) -> Option<u8> {
        self.last_sent = self.reply.pop_front().or_else(|| self.codes.pop_front())?;
        Some(self.last_sent)
    }

    pub fn receive(&mut self, byte: u8) {
        // A command in place of an argument cancels the command before it.
        let reply: &[u8] = match (self.command.take().filter(|_| byte < SET_LEDS), byte) {
            (Some(SET_TYPEMATIC), _) => {
                self.typematic = byte;
                &[ACKNOWLEDGE]
            }
            (Some(SCAN_CODE_SET), 0) => &[ACKNOWLEDGE, 0x41], // set 2, translated
            (Some(_), _) => &[ACKNOWLEDGE],
            (None, SET_LEDS | SET_TYPEMATIC | SCAN_CODE_SET) => {
                self.command = Some(byte);
                &[ACKNOWLEDGE]
            }
            (None, ECHO) => &[ECHO],
            (None, IDENTIFY) => &[ACKNOWLEDGE, 0xAB, 0x41],
            (None, ENABLE) => {
                self.scanning = true;
                &[ACKNOWLEDGE]
            }
            (None, DISABLE | SET_DEFAULTS | RESET) => {
                (self.typematic, self.repeat, self.scanning) = (DEFAULT_TYPEMATIC, None, byte != DISABLE);
                if byte == RESET { &[ACKNOWLEDGE, SELF_TEST_PASSED] } else { &[ACKNOWLEDGE] }
            }
            (None, RESEND) => &[self.last_sent],
            (None, _) => &[RESEND],
        };
        self.reply = reply.iter().copied().collect();
    }
}
