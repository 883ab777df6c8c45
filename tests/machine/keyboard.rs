//! The keyboard and the 8042, as seen at port 60h.

use mode13::guest::port;
use mode13::{Key, Machine, Time};

use crate::*;

/// A machine on which only the test reads the keyboard.
fn without_irq_1() -> Machine {
    let mut machine = Machine::new();
    machine.write_port(port::PIC1_DATA, 0x02);
    machine
}

/// The bytes that come in this many milliseconds, each with the millisecond.
fn listen(machine: &mut Machine, millis: u64) -> Vec<(u64, u8)> {
    let byte = |millisecond| {
        machine.step(Time::from_millis(1)).unwrap();
        (machine.read_port(port::KEYBOARD_STATUS) & 1 != 0)
            .then(|| (millisecond, machine.read_port(port::KEYBOARD_DATA)))
    };
    (1..=millis).filter_map(byte).collect()
}

fn bytes(machine: &mut Machine) -> Vec<u8> {
    listen(machine, 100).into_iter().map(|(_, byte)| byte).collect()
}

#[test]
fn keys_send_their_make_and_break_codes() {
    for (key, expected) in [
        (Key::A, &[0x1E, 0x9E][..]),
        (Key::Up, &[0xE0, 0x48, 0xE0, 0xC8]),
        (Key::RightCtrl, &[0xE0, 0x1D, 0xE0, 0x9D]),
        (Key::Pause, &[0xE1, 0x1D, 0x45, 0xE1, 0x9D, 0xC5]),
        (Key::PrintScreen, &[0xE0, 0x2A, 0xE0, 0x37, 0xE0, 0xB7, 0xE0, 0xAA]),
    ] {
        let mut machine = without_irq_1();
        machine.tap(key);
        assert_eq!(bytes(&mut machine), expected);
        assert_eq!(machine.read_port(port::KEYBOARD_DATA), *expected.last().unwrap());
    }
}

#[test]
fn the_latest_key_repeats_after_half_a_second_at_10_9_a_second() {
    let mut machine = without_irq_1();
    machine.press(Key::A);
    machine.press(Key::B);
    let heard = listen(&mut machine, 10_000);
    assert_eq!(heard[..3], [(1, 0x1E), (2, 0x30), (501, 0x30)]);
    assert_near(100_000.0 / (heard[102].0 - heard[2].0) as f64, 10.9, 0.01);
    machine.release(Key::B);
    assert_eq!(listen(&mut machine, 1000), [(1, 0xB0)]);
}

#[test]
fn command_f3_sets_the_delay_and_the_rate() {
    let mut machine = without_irq_1();
    for byte in [0xF3, 0x00] {
        machine.write_port(port::KEYBOARD_DATA, byte);
        assert_eq!(bytes(&mut machine), [0xFA]);
    }
    machine.press(Key::A);
    let heard = listen(&mut machine, 1260);
    assert_eq!((heard[1].0, heard.len()), (251, 32));
}

#[test]
fn the_keyboard_and_the_controller_answer_commands() {
    let mut machine = without_irq_1();
    for (port, command, reply) in [
        (port::KEYBOARD_DATA, 0xEE, &[0xEE][..]),
        (port::KEYBOARD_DATA, 0xF2, &[0xFA, 0xAB, 0x41]),
        (port::KEYBOARD_DATA, 0xFF, &[0xFA, 0xAA]),
        (port::KEYBOARD_STATUS, 0xAA, &[0x55]),
        (port::KEYBOARD_STATUS, 0x20, &[0x45]),
    ] {
        machine.write_port(port, command);
        assert_eq!(bytes(&mut machine), reply);
    }
}

#[test]
fn a_disabled_keyboard_keeps_16_bytes_and_leaves_no_key_stuck() {
    let mut machine = without_irq_1();
    machine.write_port(port::KEYBOARD_STATUS, 0xAD);
    machine.press(Key::LeftShift);
    machine.type_text("aaaaaaaaaaaa").unwrap();
    assert_eq!(listen(&mut machine, 2000), []);
    machine.release(Key::LeftShift);
    machine.write_port(port::KEYBOARD_STATUS, 0xAE);
    assert_eq!(bytes(&mut machine), [&[0x2A], &[0x1E, 0x9E].repeat(8)[..], &[0xAA]].concat());
}
