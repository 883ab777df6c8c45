//! The bare machine, through the library. Expected values are those of the chips' data sheets and of
//! IBM's BIOS.

mod bios_keyboard;
mod bios_video;
mod costs;
mod demos;
mod guests;
mod keyboard;
mod layers;
mod movies;
mod properties;
mod scroll;
mod sound_card;
mod sound_kit;
mod timer;
mod vga_beam;
mod vga_memory;

use mode13::guest::{Pc, Regs, port, vector, word};
use mode13::{Event, EventKind, Machine, Profile, Time};

const SCREEN: u32 = 0xA0000;
const TEXT: u32 = 0xB8000;

/// A machine with no guest, in a BIOS mode, with the beam at the top of a frame.
fn in_mode(mode: u8) -> Machine {
    let mut machine = Machine::new();
    video(&mut machine, word(0x00, mode), 0, 0, 0);
    machine.step_frames(1).unwrap();
    machine
}

fn video(machine: &mut Machine, ax: u16, bx: u16, cx: u16, dx: u16) -> Regs {
    machine.call_bios(vector::VIDEO, Regs { ax, bx, cx, dx, ..Regs::default() }).unwrap()
}

fn set_register(machine: &mut Machine, index_port: u16, register: u8, value: u8) {
    machine.write_port_word(index_port, word(value, register));
}

fn set_attribute(machine: &mut Machine, register: u8, value: u8) {
    machine.read_port(port::INPUT_STATUS);
    machine.write_port(port::ATTRIBUTE_WRITE, 0x20 | register);
    machine.write_port(port::ATTRIBUTE_WRITE, value);
}

/// The DAC indices of the first pixels of a row, once the beam has drawn them.
fn drawn(machine: &mut Machine, y: usize, count: usize) -> Vec<u8> {
    machine.step_frames(2).unwrap();
    (0..count).map(|x| machine.frame().index(x, y)).collect()
}

/// Leaves a mark in the event stream.
fn mark(pc: &mut Pc, value: u8) {
    pc.write_port(port::POST_CODE, value);
}

/// The marks that a guest leaves in this much time.
fn marks(mut machine: Machine, time: Time) -> Vec<(Time, u8)> {
    let mut events: Vec<Event> = Vec::new();
    machine.step_observed(time, &mut events).unwrap();
    let marked = |event: Event| match event.kind {
        EventKind::PortWrite { port: port::POST_CODE, value, .. } => Some((event.time, value)),
        _ => None,
    };
    events.into_iter().filter_map(marked).collect()
}

fn on(profile: Profile, guest: impl FnOnce(&mut Pc) + 'static) -> Machine {
    Machine::builder().profile(profile).guest(guest).build()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
