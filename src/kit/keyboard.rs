//! A game's own IRQ 1 handler. Unlike the BIOS it knows which keys are down, and it loses no tap.
//!
//! ```
//! use mode13::kit::{clock, keyboard::Keyboard};
//! use mode13::{Key, Machine, Time};
//!
//! let mut machine = Machine::with_guest(|pc| {
//!     let keyboard = Keyboard::install(pc);
//!     clock::delay(pc, 18);
//!     let (first, second) = (keyboard.read(pc), keyboard.read(pc));
//!     assert!(first.held(Key::Space) && first.pressed(Key::Space) && !second.held(Key::Space));
//!     keyboard.remove(pc);
//! });
//! machine.tap(Key::Space);
//! assert_eq!(machine.step_until_exit(Time::from_secs(2))?, 0);
//! # Ok::<(), mode13::Error>(())
//! ```

use std::collections::BTreeSet;

use crate::guest::{FarPointer, Key, Pc, Shared, bda, port, vector};

const EXTENDED: u8 = 0xE0;
/// Announces two codes of the Pause key, which pose as Ctrl and Num Lock.
const PAUSE_PREFIX: u8 = 0xE1;
const BREAK: u8 = 0x80;
const HANDLER_CLOCKS: u64 = 50;

/// The hooked keyboard. While it is, the BIOS gets no keys.
#[derive(Clone, Copy)]
pub struct Keyboard {
    state: Shared<State>,
    previous: FarPointer,
}

/// What the keys have done since the last [`Keyboard::read`].
#[derive(Clone, Debug, Default)]
pub struct Keys {
    down: BTreeSet<Key>,
    pressed: Vec<Key>,
}

#[derive(Default)]
struct State {
    keys: Keys,
    is_extended: bool,
    to_skip: u8,
}

impl Keys {
    /// Whether a key is down, or has been for however short a time.
    pub fn held(&self, key: Key) -> bool {
        self.down.contains(&key) || self.pressed(key)
    }

    /// Whether a key has gone down. The keyboard's repeats do not count.
    pub fn pressed(&self, key: Key) -> bool {
        self.pressed.contains(&key)
    }

    /// Whether any key has gone down.
    pub fn any_pressed(&self) -> bool {
        !self.pressed.is_empty()
    }

    /// The keys that have gone down, in order.
    pub fn presses(&self) -> &[Key] {
        &self.pressed
    }

    /// -1, 0 or 1, as one of the first keys or one of the second is held.
    pub fn axis(&self, less: &[Key], more: &[Key]) -> i8 {
        let [less, more] = [less, more].map(|keys| i8::from(keys.iter().any(|&key| self.held(key))));
        more - less
    }
}

impl State {
    fn take(&mut self, code: u8) {
        let is_extended = std::mem::replace(&mut self.is_extended, code == EXTENDED);
        match Key::from_scan_code(code & !BREAK, is_extended) {
            _ if self.to_skip > 0 => self.to_skip -= 1,
            _ if code == PAUSE_PREFIX => self.to_skip = 2,
            Some(key) if code & BREAK != 0 => _ = self.keys.down.remove(&key),
            Some(key) if self.keys.down.insert(key) => self.keys.pressed.push(key),
            _ => {}
        }
    }
}

impl Keyboard {
    /// Hooks IRQ 1.
    pub fn install(pc: &mut Pc) -> Keyboard {
        let state = pc.share(State::default());
        let previous = pc.hook(vector::KEYBOARD, move |pc, _| {
            let code = pc.read_port(port::KEYBOARD_DATA);
            pc[state].take(code);
            pc.work(HANDLER_CLOCKS);
            pc.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
        });
        Keyboard { state, previous }
    }

    /// The keys that are down, and those that have been since the last call.
    pub fn read(self, pc: &mut Pc) -> Keys {
        let keys = &mut pc[self.state].keys;
        Keys { down: keys.down.clone(), pressed: std::mem::take(&mut keys.pressed) }
    }

    /// Gives IRQ 1 back to the BIOS.
    pub fn remove(self, pc: &mut Pc) {
        // The BIOS has missed the release of any Shift, Ctrl or Alt that it saw go down.
        for (address, kept) in [(bda::SHIFT_FLAGS, 0xF0), (bda::KEYS_HELD, 0), (bda::KEYBOARD_MODE, 0xF0)] {
            let flags: u8 = pc.read(address);
            pc.write(address, flags & kept);
        }
        pc.set_vector(vector::KEYBOARD, self.previous);
    }
}
