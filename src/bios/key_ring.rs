//! The ring of keys that wait to be read, and INT 16h, which reads it.

use super::keymap::{ENHANCED_ONLY, GREY};
use super::regs::{Regs, word};
use super::{Bios, Reply, Service, bda, vector};
use crate::hardware::event::{EventKind, KeyBuffer};
use crate::hardware::keyboard::{Key, SET_TYPEMATIC};
use crate::hardware::port;

const SLOTS: u16 = 16;
/// The highest scan code that the 84-key BIOS gave out.
const LAST_OLD_CODE: u8 = 0x84;

pub fn start(bios: &mut Bios) {
    let first = (bda::RING - bda::BASE) as u16;
    bios.write(bda::RING_START, first);
    bios.write(bda::RING_END, first + 2 * SLOTS);
    clear(bios);
}

pub fn clear(bios: &mut Bios) {
    let first: u16 = bios.read(bda::RING_START);
    bios.write(bda::RING_HEAD, first);
    bios.write(bda::RING_TAIL, first);
}

fn after(bios: &mut Bios, slot: u16) -> u16 {
    let next = slot.wrapping_add(2);
    if next >= bios.read(bda::RING_END) { bios.read(bda::RING_START) } else { next }
}

/// Equal pointers mean empty, so one slot is never used: 15 keys fit. Returns whether this one did.
pub fn store(bios: &mut Bios, key: u16) -> bool {
    let tail: u16 = bios.read(bda::RING_TAIL);
    let next = after(bios, tail);
    if next == bios.read::<u16>(bda::RING_HEAD) {
        bios.bus.log(EventKind::KeyLost(KeyBuffer::Bios));
        return false;
    }
    bios.write(bda::BASE + u32::from(tail), key);
    bios.write(bda::RING_TAIL, next);
    true
}

/// The first key that the caller can be given, dropping any before it that it cannot.
fn first(bios: &mut Bios, enhanced: bool, remove: bool) -> Option<u16> {
    // A guest can set the pointers so that the head never meets the tail.
    for _ in 0..SLOTS {
        let head: u16 = bios.read(bda::RING_HEAD);
        if head == bios.read::<u16>(bda::RING_TAIL) {
            break;
        }
        let key = present(bios.read(bda::BASE + u32::from(head)), enhanced);
        if remove || key.is_none() {
            let next = after(bios, head);
            bios.write(bda::RING_HEAD, next);
        }
        if let Some(key) = key {
            bios.bus.note_ring_read(head, key.to_be_bytes()[0]);
            return Some(key);
        }
    }
    None
}

/// The original functions hide what only the 101-key keyboard has.
fn present(stored: u16, enhanced: bool) -> Option<u16> {
    match (stored.to_be_bytes(), enhanced) {
        ([0, _], _) => Some(stored),
        ([code, ENHANCED_ONLY], _) => enhanced.then_some(word(code, 0)),
        (_, true) => Some(stored),
        ([GREY, b'/'], false) => Some(word(Key::Slash.scan_code(), b'/')),
        ([GREY, character], false) => Some(word(Key::Enter.scan_code(), character)),
        ([code, character], false) => {
            (code <= LAST_OLD_CODE).then_some(word(code, if character == GREY { 0 } else { character }))
        }
    }
}

pub fn serve(bios: &mut Bios, regs: &mut Regs) -> Reply {
    let enhanced = regs.ah() >= 0x10;
    match regs.ah() {
        0x00 | 0x10 => match first(bios, enhanced, true) {
            Some(key) => regs.ax = key,
            None => return Reply::WaitForKey(Service::Entry(vector::KEYS)),
        },
        0x01 | 0x11 => {
            regs.zero = true;
            let Some(key) = first(bios, enhanced, false) else { return Reply::NoKey };
            (regs.ax, regs.zero) = (key, false);
        }
        0x02 => regs.set_al(bios.read(bda::SHIFT_FLAGS)),
        0x03 if regs.al() == 0x05 => {
            bios.write_port(port::KEYBOARD_DATA, SET_TYPEMATIC);
            bios.write_port(port::KEYBOARD_DATA, (regs.bh() & 3) << 5 | regs.bl() & 31);
        }
        0x05 => regs.set_al((!store(bios, regs.cx)).into()),
        0x12 => {
            let held = bios.read::<u8>(bda::KEYS_HELD) & 0x73 | bios.read::<u8>(bda::KEYBOARD_MODE) & 0x0C;
            regs.ax = word(held, bios.read(bda::SHIFT_FLAGS));
        }
        _ => bios.unsupported(vector::KEYS, regs),
    }
    Reply::Done
}
