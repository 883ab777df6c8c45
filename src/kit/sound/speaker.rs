//! Tones on the PC speaker.

use crate::guest::{Pc, port};
use crate::kit::timer::PIT_HZ;

/// Counter 2, both bytes, square wave.
const SQUARE_WAVE: u8 = 0xB6;
const GATE_AND_SPEAKER: u8 = 0x03;

/// Starts a square wave, from 19 Hz up.
pub fn tone(pc: &mut Pc, hertz: u32) {
    let count = ((PIT_HZ + hertz / 2) / hertz.max(1)).clamp(2, u16::MAX.into()) as u16;
    pc.write_port(port::PIT_CONTROL, SQUARE_WAVE);
    count.to_le_bytes().into_iter().for_each(|byte| pc.write_port(port::PIT_COUNTER_2, byte));
    let control = pc.read_port(port::SYSTEM_CONTROL);
    pc.write_port(port::SYSTEM_CONTROL, control | GATE_AND_SPEAKER);
}

/// Stops it.
pub fn silence(pc: &mut Pc) {
    let control = pc.read_port(port::SYSTEM_CONTROL);
    pc.write_port(port::SYSTEM_CONTROL, control & !GATE_AND_SPEAKER);
}
