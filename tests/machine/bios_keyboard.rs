//! IRQ 1's translation, the ring and INT 16h.

use mode13::guest::{Regs, bda, cp437, vector};
use mode13::kit::{clock, keys};
use mode13::{Error, Event, EventKind, Key, KeyBuffer, Machine, Time};

use crate::*;

/// Everything in the ring, through function 00h or 10h.
fn drain(machine: &mut Machine, function: u8) -> Vec<u16> {
    std::iter::from_fn(|| Some(machine.call_bios(vector::KEYS, Regs::function(function, 0)).ok()?.ax))
        .collect()
}

fn chord(machine: &mut Machine, keys: &[Key]) {
    keys.iter().for_each(|&key| machine.press(key));
    machine.step_ticks(1).unwrap();
    keys.iter().rev().for_each(|&key| machine.release(key));
    machine.step_ticks(1).unwrap();
}

#[test]
fn keys_give_ibms_codes_and_the_old_call_hides_the_new_ones() {
    use Key::*;
    for (keys, enhanced, original) in [
        (&[A][..], 0x1E61, Some(0x1E61)),
        (&[RightShift, Digit2], 0x0340, Some(0x0340)),
        (&[CapsLock, A], 0x1E41, Some(0x1E41)),
        (&[CapsLock, LeftShift, A], 0x1E61, Some(0x1E61)),
        (&[LeftCtrl, C], 0x2E03, Some(0x2E03)),
        (&[RightAlt, X], 0x2D00, Some(0x2D00)),
        (&[LeftAlt, Digit1], 0x7800, Some(0x7800)),
        (&[LeftShift, Tab], 0x0F00, Some(0x0F00)),
        (&[LeftCtrl, F1], 0x5E00, Some(0x5E00)),
        (&[Up], 0x48E0, Some(0x4800)),
        (&[LeftCtrl, Left], 0x73E0, Some(0x7300)),
        (&[Keypad8], 0x4838, Some(0x4838)),
        (&[NumLock, Keypad8], 0x4800, Some(0x4800)),
        (&[KeypadEnter], 0xE00D, Some(0x1C0D)),
        (&[F11], 0x8500, None),
        (&[LeftAlt, Escape], 0x0100, None),
        (&[LeftAlt, Delete], 0xA300, None),
    ] {
        for (function, expected) in [(0x10, Some(enhanced)), (0x00, original)] {
            let mut machine = Machine::new();
            chord(&mut machine, keys);
            assert_eq!(drain(&mut machine, function), Vec::from_iter(expected), "{keys:?}");
        }
    }
}

#[test]
fn every_character_of_the_code_page_can_be_typed() {
    let mut machine = Machine::new();
    for code in 32..=255 {
        machine.type_text(&cp437::to_char(code).to_string()).unwrap();
        machine.step_ticks(2).unwrap();
        assert_eq!(drain(&mut machine, 0).iter().map(|&key| key as u8).collect::<Vec<_>>(), [code]);
    }
    assert!(matches!(machine.type_text("5€"), Err(Error::Untypable('€'))));
}

#[test]
fn the_ring_holds_15_keys_and_drops_the_newest() {
    let (mut machine, mut events) = (Machine::new(), Vec::<Event>::new());
    machine.type_text("abcdefghijklmnopqrst").unwrap();
    machine.step_observed(Time::from_secs(3), &mut events).unwrap();
    assert_eq!(
        [bda::RING_HEAD, bda::RING_TAIL, bda::RING].map(|at| machine.read::<u16>(at)),
        [0x1E, 0x3C, 0x1E61]
    );
    assert_eq!(
        drain(&mut machine, 0).iter().map(|&key| char::from(key as u8)).collect::<String>(),
        "abcdefghijklmno"
    );
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::KeyLost(KeyBuffer::Bios)).count(), 5);
}

#[test]
fn the_shift_flags_know_left_from_right() {
    let mut machine = Machine::new();
    [Key::LeftShift, Key::RightCtrl, Key::LeftCtrl, Key::LeftAlt]
        .into_iter()
        .for_each(|key| machine.press(key));
    machine.release(Key::LeftCtrl);
    machine.step_ticks(1).unwrap();
    assert_eq!(machine.call_bios(vector::KEYS, Regs::function(0x12, 0)).unwrap().ax, 0x062E);
}

#[test]
fn the_pause_key_holds_the_guest_until_another_key_which_is_swallowed() {
    let mut machine = Machine::with_guest(|pc| {
        while !keys::hit(pc) {
            clock::delay(pc, 1);
            let turns: u16 = pc.read(0x500);
            pc.write(0x500, turns + 1);
        }
    });
    for (key, turns) in [(Key::Pause, 0), (Key::A, 10)] {
        machine.tap(key);
        machine.step_ticks(10).unwrap();
        assert_near(machine.read::<u16>(0x500).into(), turns.into(), 1.0);
    }
    assert_eq!((machine.read::<u32>(bda::TICKS), machine.exit_status()), (20, None));
}

#[test]
fn hooks_can_replace_a_scan_code_and_hear_ctrl_break() {
    let mut machine = Machine::with_guest(|pc| {
        pc.hook(vector::SYSTEM, |_, regs| regs.set_al(if regs.al() == 0x1E { 0x30 } else { regs.al() }));
        pc.hook(vector::CTRL_BREAK, |pc, _| pc.exit(9));
        pc.wait_until(|_| false);
    });
    chord(&mut machine, &[Key::A]);
    assert_eq!(drain(&mut machine, 0), [0x3062]);
    chord(&mut machine, &[Key::LeftCtrl, Key::Pause]);
    assert_eq!(machine.exit_status(), Some(9));
}

#[test]
fn a_key_that_arrives_as_the_bios_goes_to_sleep_still_wakes_it() {
    for nanos in (0..4000).step_by(100) {
        let mut machine = Machine::with_guest(move |pc| {
            pc.work((997_000 + nanos) / 15);
            keys::read(pc);
            mark(pc, 0);
        });
        machine.press(Key::A);
        assert_eq!(marks(machine, Time::from_millis(2)).len(), 1, "{nanos}");
    }
}
