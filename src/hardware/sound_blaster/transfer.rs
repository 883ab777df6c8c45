//! A DMA transfer: which sample is due when, and what the bytes mean.

use crate::adpcm::{Decoder, Packing, widen};
use crate::time::{Clock, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte,
    Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Unsigned,
    Signed,
    Adpcm(Packing),
    /// Time passes, with no DMA.
    Silence,
    /// The channel moves on, but nothing is stored.
    Recording,
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub width: Width,
    pub coding: Coding,
    pub stereo: bool,
    pub auto_init: bool,
    pub high_speed: bool,
    /// The first byte is a plain sample for ADPCM to start from.
    pub reference: bool,
}

impl Format {
    pub const SINGLE: Format = Format {
        width: Width::Byte,
        coding: Coding::Unsigned,
        stereo: false,
        auto_init: false,
        high_speed: false,
        reference: false,
    };
    pub const AUTO: Format = Format { auto_init: true, ..Format::SINGLE };
}

/// The DSP takes one sample a tick, so a stereo frame is two ticks.
#[derive(Clone, Debug)]
pub struct Transfer {
    pub format: Format,
    pub paused: bool,
    clock: Clock,
    origin: Time,
    ticks: u64,
    /// Bytes or words in a block, and still to be fetched in this one.
    pub block: u32,
    left: u32,
    /// The ADPCM byte in hand, and how many of its samples are still to be played.
    packed: (u8, u8),
    left_channel: Option<i16>,
}

impl Transfer {
    pub fn new(now: Time, format: Format, clock: Clock, block: u32) -> Transfer {
        Transfer {
            format,
            paused: false,
            clock,
            origin: now,
            ticks: 0,
            block,
            left: block,
            packed: (0, 0),
            left_channel: None,
        }
    }

    /// Counts ticks afresh from now.
    pub fn retime(&mut self, now: Time, clock: Clock) {
        (self.clock, self.origin, self.ticks) = (clock, now, 0);
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// Takes the next tick if it is due by `now`, and says when that was.
    #[inline]
    pub fn tick(&mut self, now: Time) -> Option<Time> {
        let due = Some(self.origin + self.clock.time_of(self.ticks + 1))
            .filter(|&due| due <= now && !self.paused)?;
        self.ticks += 1;
        Some(due)
    }

    fn ticks_a_unit(&self) -> u64 {
        if let Coding::Adpcm(packing) = self.format.coding { packing.samples().into() } else { 1 }
    }

    pub fn time_for(&self, units: u32) -> Time {
        self.clock.time_of(u64::from(units) * self.ticks_a_unit())
    }

    /// When the block ends if the DMA controller keeps up.
    pub fn block_end(&self) -> Time {
        let plain = u64::from(self.format.reference);
        let ticks = u64::from(self.packed.1) + plain + (u64::from(self.left) - plain) * self.ticks_a_unit();
        if self.paused { Time::NEVER } else { self.origin + self.clock.time_of(self.ticks + ticks) }
    }

    /// Says whether a block has just been played out, and if so starts the next.
    pub fn finish_block(&mut self) -> bool {
        let finished = self.left == 0 && self.packed.1 == 0;
        if finished {
            self.left = self.block;
        }
        finished
    }

    /// Plays one tick. Returns the DAC's new levels, if it has any.
    #[inline]
    pub fn play(
        &mut self,
        adpcm: &mut Decoder,
        fetch: &mut impl FnMut(Width) -> Option<u16>,
    ) -> Option<[i16; 2]> {
        let Format { width, coding, .. } = self.format;
        let mut unit = 0;
        if self.packed.1 == 0 {
            unit = if coding == Coding::Silence { 0 } else { fetch(width)? };
            self.left -= 1;
        }
        let aligned = if width == Width::Byte { unit << 8 } else { unit };
        let sample = match coding {
            Coding::Recording => return None,
            Coding::Signed | Coding::Silence => aligned as i16,
            Coding::Unsigned => (aligned ^ 0x8000) as i16,
            Coding::Adpcm(_) if std::mem::take(&mut self.format.reference) => {
                *adpcm = Decoder::new(unit as u8);
                widen(unit as u8)
            }
            Coding::Adpcm(packing) => {
                let (byte, left) =
                    if self.packed.1 == 0 { (unit as u8, packing.samples()) } else { self.packed };
                self.packed = (byte, left - 1);
                widen(adpcm.decode(packing, byte, packing.samples() - left))
            }
        };
        match self.left_channel.take() {
            None if self.format.stereo => {
                self.left_channel = Some(sample);
                None
            }
            left => Some([left.unwrap_or(sample), sample]),
        }
    }
}
