//! The mixer chips of the Pro (CT1345) and the 16 (CT1745).
//!
//! The 16 has five bits for each volume, 2 dB a step, and shows them in the Pro's registers too. Tone
//! controls, output gain and the Pro's filter can be read back, but do nothing.

use super::SoundCard;
use crate::hardware::bit;
use crate::hardware::signal::SignalKind;

const RESET: u8 = 0x00;
const OUTPUT_CONTROL: u8 = 0x0E;
const MASTER: u8 = 0x30;
const VOICE: u8 = 0x32;
const FM: u8 = 0x34;
const IRQ_SELECT: u8 = 0x80;
const DMA_SELECT: u8 = 0x81;
const IRQ_STATUS: u8 = 0x82;
const FULL: u8 = 0xF8;

/// Where the 16 keeps the left volume of one of the Pro's registers. The right one follows it.
fn pair_behind(register: u8) -> Option<usize> {
    let pairs = [(0x22, MASTER), (0x04, VOICE), (0x26, FM), (0x28, 0x36), (0x2E, 0x38)];
    pairs.into_iter().find_map(|(old, new)| (old == register).then_some(new.into()))
}

#[derive(Clone, Debug)]
pub struct Mixer {
    card: SoundCard,
    pub index: u8,
    registers: [u8; 0x48],
}

impl Mixer {
    /// Everything starts at full volume, as a set-up program would have left it.
    pub fn new(card: SoundCard) -> Mixer {
        let mut registers = [0; 0x48];
        registers[usize::from(MASTER)..usize::from(FM) + 2].fill(FULL);
        Mixer { card, index: 0, registers }
    }

    fn exists(&self) -> bool {
        match self.card {
            SoundCard::Sb16 => true,
            SoundCard::SbPro => self.index < MASTER,
            _ => false,
        }
    }

    /// The Pro has three bits for each volume, and the bit below them reads as 1.
    fn fixed_bits(&self) -> u8 {
        if self.card == SoundCard::SbPro { 0x11 } else { 0 }
    }

    pub fn read(&self, pending_irqs: u8) -> u8 {
        match (self.index, pair_behind(self.index)) {
            _ if !self.exists() => 0xFF,
            (_, Some(left)) => self.registers[left] & 0xF0 | self.registers[left + 1] >> 4,
            (IRQ_SELECT, _) => 0x04, // IRQ 7
            (DMA_SELECT, _) => 0x22, // channels 1 and 5
            (IRQ_STATUS, _) => pending_irqs,
            (index, _) => {
                self.registers.get(usize::from(index)).map_or(0xFF, |value| value | self.fixed_bits())
            }
        }
    }

    pub fn write(&mut self, value: u8) {
        match (self.index, pair_behind(self.index)) {
            _ if !self.exists() => {}
            (RESET, _) => *self = Mixer::new(self.card),
            (_, Some(left)) => {
                let value = value | self.fixed_bits();
                self.registers[left..left + 2].copy_from_slice(&[value & 0xF0 | 8, value << 4 | 8]);
            }
            (index, _) => {
                self.registers.get_mut(usize::from(index)).into_iter().for_each(|register| *register = value)
            }
        }
    }

    /// The 16 dropped this switch, which is why it plays the Pro's stereo as mono.
    pub fn is_stereo(&self) -> bool {
        self.card == SoundCard::SbPro && bit(self.registers[usize::from(OUTPUT_CONTROL)], 1)
    }

    pub fn volumes(&self) -> SignalKind {
        let decibels = |register: u8| 2 * (31 - (self.registers[usize::from(register)] >> 3));
        let through = |source: u8| [0, 1].map(|side| decibels(source + side) + decibels(MASTER + side));
        SignalKind::Volume { dac: through(VOICE), fm: through(FM) }
    }
}
