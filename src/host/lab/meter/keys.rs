//! Following each key from the finger to the guest, and on to the glass.

use std::collections::VecDeque;

use super::tally::Tally;
use crate::lab::Keys;
use crate::{Event, EventKind, KeyBuffer, Time};

/// More presses than every buffer holds together.
const MOST_PENDING: usize = 64;
/// What is lost later than this after a press is its repeat.
const SOONEST_REPEAT: Time = Time::from_millis(250);
/// A change that comes later than this after a key was read is no answer to it.
const LONGEST_ANSWER: Time = Time::from_secs(2);

/// A press that has been read, and when the beam draws the soonest change since.
struct Answer {
    pressed: Time,
    read: Time,
    shown: Time,
}

#[derive(Default)]
pub struct Keyboard {
    /// Presses that have not been read, by scan code.
    pending: VecDeque<(u8, Time)>,
    /// The guest took the latest press from port 60h, so it does not need the ring.
    is_reading_port: bool,
    answers: Vec<Answer>,
    pressed: u64,
    lost: [u64; 2],
    /// Presses that are known never to be read, and not for want of room.
    missed: u64,
    to_read: Tally,
    to_screen: Tally,
}

impl Keyboard {
    pub fn event(&mut self, event: &Event) {
        match event.kind {
            EventKind::KeyDown(key) if !key.is_modifier() => {
                (self.pressed, self.is_reading_port) = (self.pressed + 1, false);
                self.pending.push_back((key.scan_code(), event.time));
                if self.pending.len() > MOST_PENDING {
                    self.pending.pop_front();
                    self.missed += 1;
                }
            }
            EventKind::KeyLost(KeyBuffer::Bios) if self.is_reading_port => {}
            EventKind::KeyLost(buffer) => {
                self.lost[buffer as usize] += 1;
                self.pending.pop_back_if(|&mut (_, pressed)| event.time - pressed < SOONEST_REPEAT);
            }
            EventKind::KeyRead { scan_code, from } => self.read(event.time, scan_code, from),
            _ => {}
        }
    }

    /// The ring gives the oldest press. Port 60h holds only the newest, so those before it were missed.
    fn read(&mut self, now: Time, scan_code: u8, from: KeyBuffer) {
        let is_it = |&(code, _): &(u8, Time)| code == scan_code;
        let place = match from {
            KeyBuffer::Bios => self.pending.iter().position(is_it),
            KeyBuffer::Keyboard => self.pending.iter().rposition(is_it),
        };
        let Some(place) = place else { return };
        let pressed = self.pending[place].1;
        self.is_reading_port = from == KeyBuffer::Keyboard;
        self.pending.drain(..=place);
        self.missed += place as u64;
        self.to_read.add(now - pressed);
        self.answers.push(Answer { pressed, read: now, shown: Time::NEVER });
    }

    pub fn change(&mut self, shows_at: impl Fn() -> Time) {
        self.answers.iter_mut().for_each(|answer| answer.shown = answer.shown.min(shows_at()));
    }

    pub fn catch_up(&mut self, now: Time) {
        for answer in self.answers.extract_if(.., |answer| answer.shown <= now) {
            self.to_screen.add(answer.shown - answer.pressed);
        }
        self.answers.retain(|answer| now - answer.read < LONGEST_ANSWER);
    }

    pub fn figures(&self) -> Keys {
        Keys {
            pressed: self.pressed,
            to_read: self.to_read.spread(),
            to_screen: self.to_screen.spread(),
            lost_in_keyboard: self.lost[KeyBuffer::Keyboard as usize],
            lost_in_bios: self.lost[KeyBuffer::Bios as usize],
            unread: self.missed + self.pending.len() as u64,
        }
    }
}
