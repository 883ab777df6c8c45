//! IRQ 1: from scan codes to shift flags and keys in the ring.
//!
//! Ctrl-Alt-Del, SysRq and the beep of a full ring are not modelled.

use super::keymap::{self, Modifier, Shifts};
use super::regs::Regs;
use super::{Bios, Reply, Service, bda, key_ring, vector};
use crate::hardware::keyboard::{ACKNOWLEDGE, BREAK, EXTENDED, Key, PAUSE_PREFIX};

// In `bda::SHIFT_FLAGS`. The four locks have the same places in `bda::KEYS_HELD`.
const RIGHT_SHIFT: u8 = 0x01;
const LEFT_SHIFT: u8 = 0x02;
const CTRL: u8 = 0x04;
const ALT: u8 = 0x08;
const SCROLL_LOCK: u8 = 0x10;
const NUM_LOCK: u8 = 0x20;
const CAPS_LOCK: u8 = 0x40;
const INSERT: u8 = 0x80;
// In `bda::KEYS_HELD`.
const PAUSED: u8 = 0x08;
// In `bda::KEYBOARD_MODE`.
const AFTER_E1: u8 = 0x01;
const AFTER_E0: u8 = 0x02;
const ENHANCED_KEYBOARD: u8 = 0x10;

pub fn start(bios: &mut Bios) {
    bios.write(bda::SHIFT_FLAGS, NUM_LOCK);
    bios.write(bda::KEYBOARD_MODE, ENHANCED_KEYBOARD);
}

/// Deals with the scan code in AL and ends the interrupt.
pub fn translate(bios: &mut Bios, regs: &Regs) -> Reply {
    let reply = if regs.carry { take_byte(bios, regs.al()) } else { Reply::Done };
    bios.end_interrupt();
    reply
}

pub fn pause(bios: &mut Bios) -> Reply {
    if bios.read::<u8>(bda::KEYS_HELD) & PAUSED != 0 {
        Reply::WaitForKey(Service::Pause)
    } else {
        Reply::Done
    }
}

fn take_byte(bios: &mut Bios, byte: u8) -> Reply {
    if byte == ACKNOWLEDGE {
        return Reply::Done;
    }
    let after_e0 = bios.set_bits(bda::KEYBOARD_MODE, AFTER_E0, byte == EXTENDED);
    let after_e1 = bios.set_bits(bda::KEYBOARD_MODE, AFTER_E1, byte == PAUSE_PREFIX);
    let (code, down) = (byte & !BREAK, byte & BREAK == 0);
    match Key::from_scan_code(code, after_e0) {
        // Pause sends E1h, then the codes of Ctrl and Num Lock.
        Some(Key::LeftCtrl) if after_e1 => {
            bios.set_bits(bda::KEYBOARD_MODE, AFTER_E1, true);
        }
        Some(_) if after_e1 && down && !bios.set_bits(bda::KEYS_HELD, PAUSED, true) => return pause(bios),
        Some(_) if after_e1 => {}
        Some(Key::PrintScreen) if down => {
            return Reply::call(vector::PRINT_SCREEN, Service::Return);
        }
        Some(key) => take_key(bios, key, down),
        None if down && code == Key::ScrollLock.scan_code() => {
            key_ring::clear(bios);
            key_ring::store(bios, 0);
            bios.set_bits(bda::BREAK, 0x80, true);
            return Reply::call(vector::CTRL_BREAK, Service::Return);
        }
        None => {}
    }
    Reply::Done
}

fn take_key(bios: &mut Bios, key: Key, down: bool) {
    match key {
        Key::LeftShift => _ = bios.set_bits(bda::SHIFT_FLAGS, LEFT_SHIFT, down),
        Key::RightShift => _ = bios.set_bits(bda::SHIFT_FLAGS, RIGHT_SHIFT, down),
        Key::LeftCtrl | Key::RightCtrl => paired_modifier(bios, CTRL, key, down),
        Key::LeftAlt | Key::RightAlt => {
            paired_modifier(bios, ALT, key, down);
            let typed: u8 = bios.read(bda::ALT_NUMBER);
            if !down && typed != 0 {
                bios.write(bda::ALT_NUMBER, 0u8);
                key_ring::store(bios, typed.into());
            }
        }
        Key::CapsLock => lock(bios, CAPS_LOCK, down),
        Key::NumLock => lock(bios, NUM_LOCK, down),
        Key::ScrollLock => lock(bios, SCROLL_LOCK, down),
        _ => {
            if key == Key::Insert {
                lock(bios, INSERT, down);
            }
            // The key that ends a pause is thrown away.
            if down && !bios.set_bits(bda::KEYS_HELD, PAUSED, false) {
                type_key(bios, key);
            }
        }
    }
}

/// Ctrl and Alt have a bit for each side, and one for either.
fn paired_modifier(bios: &mut Bios, either: u8, key: Key, down: bool) {
    let (left, right) = ((bda::KEYS_HELD, either >> 2), (bda::KEYBOARD_MODE, either));
    let (this, other) = if key.is_extended() { (right, left) } else { (left, right) };
    bios.set_bits(this.0, this.1, down);
    let other_is_down = bios.read::<u8>(other.0) & other.1 != 0;
    bios.set_bits(bda::SHIFT_FLAGS, either, down || other_is_down);
}

/// A lock toggles once however long its key repeats.
fn lock(bios: &mut Bios, flag: u8, down: bool) {
    if !bios.set_bits(bda::KEYS_HELD, flag, down) && down {
        let flags: u8 = bios.read(bda::SHIFT_FLAGS);
        bios.write(bda::SHIFT_FLAGS, flags ^ flag);
    }
}

fn type_key(bios: &mut Bios, key: Key) {
    let flags: u8 = bios.read(bda::SHIFT_FLAGS);
    let ranked = [(ALT, Modifier::Alt), (CTRL, Modifier::Ctrl), (LEFT_SHIFT | RIGHT_SHIFT, Modifier::Shift)];
    let modifier =
        ranked.into_iter().find(|(bits, _)| flags & bits != 0).map_or(Modifier::None, |(_, held)| held);
    if modifier == Modifier::Alt {
        let so_far: u8 = bios.read(bda::ALT_NUMBER);
        let typed = keymap::keypad_digit(key).map_or(0, |digit| so_far.wrapping_mul(10).wrapping_add(digit));
        bios.write(bda::ALT_NUMBER, typed);
    }
    let shifts = Shifts { modifier, caps_lock: flags & CAPS_LOCK != 0, num_lock: flags & NUM_LOCK != 0 };
    if let Some(stored) = keymap::translate(key, shifts) {
        key_ring::store(bios, stored);
    }
}
