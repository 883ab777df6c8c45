//! The FM chip as an OPL2: nine channels of two operators each.

use crate::guest::{Pc, port};

/// The channels.
pub const CHANNELS: u8 = 9;

const WAVEFORM_ENABLE: (u8, u8) = (0x01, 0x20);
const TIMER_1: u8 = 0x02;
const TIMER_CONTROL: u8 = 0x04;
/// An operator's five registers, in the order of [`Operator`]'s fields.
const OPERATOR_REGISTERS: [u8; 5] = [0x20, 0x40, 0x60, 0x80, 0xE0];
const FREQUENCY_LOW: u8 = 0xA0;
const KEY_AND_BLOCK: u8 = 0xB0;
const CONNECTION: u8 = 0xC0;
const KEY_ON: u8 = 0x20;
/// The frequency numbers of C to B, for 261.6 Hz and up in block 4.
const OCTAVE: [u16; 12] = [345, 365, 387, 410, 435, 460, 488, 517, 547, 580, 614, 651];

/// One sine generator and its envelope, as the chip's registers have them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Operator {
    /// Tremolo, vibrato, sustain and key scaling in the high four bits, the frequency multiple in the low.
    pub character: u8,
    /// From 0, the loudest, to 63, in steps of 0.75 dB.
    pub attenuation: u8,
    /// The attack rate high, the decay rate low.
    pub attack_decay: u8,
    /// The sustain's attenuation high, the release rate low.
    pub sustain_release: u8,
    /// From 0, a sine, to 3.
    pub waveform: u8,
}

/// A channel's sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Instrument {
    /// The operator that bends the other's phase.
    pub modulator: Operator,
    /// The operator that is heard.
    pub carrier: Operator,
    /// How much of the modulator is fed back into it, from 0 to 7.
    pub feedback: u8,
}

impl Instrument {
    /// Of two sine waves. Each is given as the first four of an [`Operator`]'s fields.
    pub const fn sines(modulator: [u8; 4], carrier: [u8; 4], feedback: u8) -> Instrument {
        const fn sine([character, attenuation, attack_decay, sustain_release]: [u8; 4]) -> Operator {
            Operator { character, attenuation, attack_decay, sustain_release, waveform: 0 }
        }
        Instrument { modulator: sine(modulator), carrier: sine(carrier), feedback }
    }
}

/// Writes a register, and waits the 3.3 and 23 µs that an OPL2 needs by reading its status.
pub fn write(pc: &mut Pc, register: u8, value: u8) {
    let wait = |pc: &mut Pc, reads| (0..reads).for_each(|_| _ = pc.read_port(port::FM_INDEX));
    // Music that came in between the two would leave another register selected.
    pc.without_interrupts(|pc| {
        pc.write_port(port::FM_INDEX, register);
        wait(pc, 6);
        pc.write_port(port::FM_DATA, value);
    });
    wait(pc, 35);
}

/// Whether there is a chip, going by whether its first timer runs out. If so, it is made ready.
pub fn detect(pc: &mut Pc) -> bool {
    let clear_timers =
        |pc: &mut Pc| [0x60, 0x80].into_iter().for_each(|value| write(pc, TIMER_CONTROL, value));
    clear_timers(pc);
    let before = pc.read_port(port::FM_INDEX) & 0xE0;
    write(pc, TIMER_1, 0xFF);
    write(pc, TIMER_CONTROL, 0x21);
    let after = (0..80).fold(0, |_, _| pc.read_port(port::FM_INDEX) & 0xE0);
    clear_timers(pc);
    write(pc, WAVEFORM_ENABLE.0, WAVEFORM_ENABLE.1);
    (before, after) == (0x00, 0xC0)
}

/// Gives a channel its sound.
pub fn set_instrument(pc: &mut Pc, channel: u8, instrument: &Instrument) {
    // Operators come in groups of three, and a carrier is three on from its modulator.
    let slot = channel % CHANNELS / 3 * 8 + channel % 3;
    for (slot, operator) in [(slot, instrument.modulator), (slot + 3, instrument.carrier)] {
        let Operator { character, attenuation, attack_decay, sustain_release, waveform } = operator;
        for (register, value) in OPERATOR_REGISTERS.into_iter().zip([
            character,
            attenuation,
            attack_decay,
            sustain_release,
            waveform,
        ]) {
            write(pc, register + slot, value);
        }
    }
    write(pc, CONNECTION + channel % CHANNELS, (instrument.feedback & 7) << 1);
}

/// Presses or lets go of a note on a channel. Notes are numbered as in MIDI: 60 is middle C.
pub fn set_note(pc: &mut Pc, channel: u8, note: u8, pressed: bool) {
    let [low, high] = OCTAVE[usize::from(note % 12)].to_le_bytes();
    let block = (note / 12).clamp(1, 8) - 1;
    if pressed {
        write(pc, FREQUENCY_LOW + channel % CHANNELS, low);
    }
    write(pc, KEY_AND_BLOCK + channel % CHANNELS, if pressed { KEY_ON } else { 0 } | block << 2 | high);
}
