//! The DSP's commands.

use super::transfer::{Coding, Format, Transfer, Width};
use super::{Rate, SoundBlaster, SoundCard};
use crate::adpcm::{Packing, widen};
use crate::hardware::bit;
use crate::hardware::signal::Signals;
use crate::time::Time;

const DIRECT_OUTPUT: u8 = 0x10;
const OUTPUT: u8 = 0x14;
const OUTPUT_ADPCM_2: u8 = 0x16;
const OUTPUT_AUTO: u8 = 0x1C;
const OUTPUT_ADPCM_2_AUTO: u8 = 0x1F;
const DIRECT_INPUT: u8 = 0x20;
const INPUT: u8 = 0x24;
const INPUT_AUTO: u8 = 0x2C;
const TIME_CONSTANT: u8 = 0x40;
const OUTPUT_RATE: u8 = 0x41;
const INPUT_RATE: u8 = 0x42;
const BLOCK_SIZE: u8 = 0x48;
const OUTPUT_ADPCM_4: u8 = 0x74;
const OUTPUT_ADPCM_3: u8 = 0x76;
const OUTPUT_ADPCM_4_AUTO: u8 = 0x7D;
const OUTPUT_ADPCM_3_AUTO: u8 = 0x7F;
const SILENCE: u8 = 0x80;
const HIGH_SPEED_AUTO: u8 = 0x90;
const HIGH_SPEED: u8 = 0x91;
/// The 16's transfers, with flags in the low four bits of the command.
const FIRST_GENERAL: u8 = 0xB0;
const FIRST_GENERAL_8: u8 = 0xC0;
const LAST_GENERAL: u8 = 0xCF;
const PAUSE: u8 = 0xD0;
const SPEAKER_ON: u8 = 0xD1;
const SPEAKER_OFF: u8 = 0xD3;
const RESUME: u8 = 0xD4;
const PAUSE_16: u8 = 0xD5;
const RESUME_16: u8 = 0xD6;
const SPEAKER_STATE: u8 = 0xD8;
const LEAVE_AUTO_16: u8 = 0xD9;
const LEAVE_AUTO: u8 = 0xDA;
const INVERT: u8 = 0xE0;
const VERSION: u8 = 0xE1;
const WRITE_TEST: u8 = 0xE4;
const READ_TEST: u8 = 0xE8;
const FORCE_IRQ: u8 = 0xF2;
const FORCE_IRQ_16: u8 = 0xF3;

/// The single-cycle ADPCM commands come in pairs: bit 0 says that a reference byte comes first.
const WITH_REFERENCE: u8 = 0x01;

fn is_only_on_sb16(command: u8) -> bool {
    matches!(
        command,
        OUTPUT_RATE | INPUT_RATE | FIRST_GENERAL
            ..=LAST_GENERAL | PAUSE_16 | RESUME_16 | LEAVE_AUTO_16 | FORCE_IRQ_16
    )
}

fn adpcm_packing(command: u8) -> Option<Packing> {
    match (command, command & !WITH_REFERENCE) {
        (OUTPUT_ADPCM_2_AUTO, _) | (_, OUTPUT_ADPCM_2) => Some(Packing::Bits2),
        (OUTPUT_ADPCM_3_AUTO, _) | (_, OUTPUT_ADPCM_3) => Some(Packing::Bits3),
        (OUTPUT_ADPCM_4_AUTO, _) | (_, OUTPUT_ADPCM_4) => Some(Packing::Bits4),
        _ => None,
    }
}

fn argument_count(command: u8) -> usize {
    match command {
        DIRECT_OUTPUT | TIME_CONSTANT | INVERT | WRITE_TEST => 1,
        OUTPUT | INPUT | OUTPUT_RATE | INPUT_RATE | BLOCK_SIZE | SILENCE => 2,
        OUTPUT_ADPCM_2_AUTO | OUTPUT_ADPCM_3_AUTO | OUTPUT_ADPCM_4_AUTO => 0,
        FIRST_GENERAL..=LAST_GENERAL => 3,
        // Not modelled, but their arguments must not be taken for commands: MIDI, DMA identification and the 16's ASP.
        0x38 | 0xE2 | 0x04 | 0x08 | 0x0F | 0xF9 => 1,
        0x05 | 0x0E => 2,
        _ if adpcm_packing(command).is_some() => 2,
        _ => 0,
    }
}

/// A length is sent as one less than it is.
fn length(low: u8, high: u8) -> u32 {
    u32::from(u16::from_le_bytes([low, high])) + 1
}

impl SoundBlaster {
    /// Takes a command or an argument. Returns the command if it is one that is not modelled.
    pub(super) fn take_byte(&mut self, now: Time, byte: u8, signals: &mut Signals) -> Option<u8> {
        if self.dsp.incoming.is_empty() && self.card != SoundCard::Sb16 && is_only_on_sb16(byte) {
            return None;
        }
        self.dsp.incoming.push(byte);
        if self.dsp.incoming.len() <= argument_count(self.dsp.incoming[0]) {
            return None;
        }
        let mut whole = std::mem::take(&mut self.dsp.incoming);
        let unknown =
            (!self.start_transfer(now, &whole) && !self.control(now, &whole, signals)).then_some(whole[0]);
        whole.clear();
        self.dsp.incoming = whole;
        unknown
    }

    fn start_transfer(&mut self, now: Time, command: &[u8]) -> bool {
        let (stereo, block) = (self.mixer.is_stereo(), self.dsp.block_size);
        let (format, block) = match (command, adpcm_packing(command[0])) {
            (&[code, low, high], Some(packing)) => {
                let reference = code & WITH_REFERENCE != 0;
                (Format { coding: Coding::Adpcm(packing), reference, ..Format::SINGLE }, length(low, high))
            }
            (_, Some(packing)) => {
                (Format { coding: Coding::Adpcm(packing), reference: true, ..Format::AUTO }, block)
            }
            (&[OUTPUT, low, high], _) => (Format { stereo, ..Format::SINGLE }, length(low, high)),
            (&[OUTPUT_AUTO], _) => (Format { stereo, ..Format::AUTO }, block),
            (&[HIGH_SPEED], _) => (Format { stereo, high_speed: true, ..Format::SINGLE }, block),
            (&[HIGH_SPEED_AUTO], _) => (Format { stereo, high_speed: true, ..Format::AUTO }, block),
            (&[SILENCE, low, high], _) => {
                (Format { coding: Coding::Silence, ..Format::SINGLE }, length(low, high))
            }
            (&[INPUT, low, high], _) => {
                (Format { coding: Coding::Recording, ..Format::SINGLE }, length(low, high))
            }
            (&[INPUT_AUTO], _) => (Format { coding: Coding::Recording, ..Format::AUTO }, block),
            (&[code @ FIRST_GENERAL..=LAST_GENERAL, mode, low, high], _) => {
                let width = if code < FIRST_GENERAL_8 { Width::Word } else { Width::Byte };
                let output = if bit(mode, 4) { Coding::Signed } else { Coding::Unsigned };
                let coding = if bit(code, 3) { Coding::Recording } else { output };
                (
                    Format { width, coding, stereo: bit(mode, 5), auto_init: bit(code, 2), ..Format::SINGLE },
                    length(low, high),
                )
            }
            _ => return false,
        };
        self.dsp.transfer = Some(Transfer::new(now, format, self.tick_clock(format), block));
        self.dsp.stalled = false;
        true
    }

    fn control(&mut self, now: Time, command: &[u8], signals: &mut Signals) -> bool {
        match *command {
            [DIRECT_OUTPUT, sample] => self.set_dac(now, [widen(sample); 2], None, signals),
            [DIRECT_INPUT] => self.reply(&[0x80]),
            [TIME_CONSTANT, constant] => self.set_rate(now, Rate::TimeConstant(constant)),
            [OUTPUT_RATE | INPUT_RATE, high, low] => {
                self.set_rate(now, Rate::Hertz(u16::from_be_bytes([high, low])))
            }
            [BLOCK_SIZE, low, high] => {
                self.dsp.block_size = length(low, high);
                self.dsp.transfer.iter_mut().for_each(|transfer| transfer.block = self.dsp.block_size);
            }
            [code @ (PAUSE | PAUSE_16 | RESUME | RESUME_16)] => {
                let pausing = matches!(code, PAUSE | PAUSE_16);
                if let Some(transfer) =
                    self.dsp.transfer.as_mut().filter(|transfer| transfer.paused != pausing)
                {
                    transfer.paused = pausing;
                    transfer.retime(now, transfer.clock());
                }
            }
            [LEAVE_AUTO | LEAVE_AUTO_16] => {
                self.dsp.transfer.iter_mut().for_each(|transfer| transfer.format.auto_init = false)
            }
            [code @ (SPEAKER_ON | SPEAKER_OFF)] => {
                self.dsp.speaker_on = code == SPEAKER_ON;
                self.set_dac(now, self.dsp.dac, None, signals);
            }
            [SPEAKER_STATE] => self.reply(&[if self.dsp.speaker_on { 0xFF } else { 0 }]),
            [INVERT, byte] => self.reply(&[!byte]),
            [VERSION] => self.reply(&self.card.dsp_version()),
            [WRITE_TEST, byte] => self.test_register = byte,
            [READ_TEST] => self.reply(&[self.test_register]),
            [FORCE_IRQ] => self.raise(Width::Byte),
            [FORCE_IRQ_16] => self.raise(Width::Word),
            _ => return false,
        }
        true
    }

    fn reply(&mut self, bytes: &[u8]) {
        self.dsp.outgoing = bytes.iter().copied().collect();
    }

    fn set_rate(&mut self, now: Time, rate: Rate) {
        self.dsp.rate = rate;
        let clock = self.dsp.transfer.as_ref().map(|transfer| self.tick_clock(transfer.format));
        if let Some((transfer, clock)) =
            self.dsp.transfer.as_mut().zip(clock).filter(|(transfer, clock)| transfer.clock() != *clock)
        {
            transfer.retime(now, clock);
        }
    }
}
