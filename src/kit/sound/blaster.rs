//! Talking to a Sound Blaster at port 220h, IRQ 7 and DMA 1 or 5.

use std::fmt;

use crate::guest::{Pc, port};

const READY: u8 = 0xAA;
const FLAG: u8 = 0x80;
/// A DSP answers within 100 µs, and a port read takes one.
const PATIENCE: usize = 200;

const DIRECT_OUTPUT: u8 = 0x10;
const OUTPUT_AUTO: u8 = 0x1C;
const TIME_CONSTANT: u8 = 0x40;
const OUTPUT_RATE: u8 = 0x41;
const BLOCK_SIZE: u8 = 0x48;
const HIGH_SPEED_AUTO: u8 = 0x90;
const OUTPUT_16_AUTO: u8 = 0xB6;
const SIGNED_STEREO: u8 = 0x30;
const SPEAKER_ON: u8 = 0xD1;
const VERSION: u8 = 0xE1;

/// The Pro's mixer register that has the stereo switch, and its bits.
const OUTPUT_CONTROL: u8 = 0x0E;
const STEREO: u8 = 0x02;
const FILTER_OFF: u8 = 0x20;

// The 8237's registers, as it numbers them, and its commands for the card's channel.
const DMA_ADDRESS: u16 = 0x2;
const DMA_COUNT: u16 = 0x3;
const DMA_MASK: u16 = 0xA;
const DMA_MODE: u16 = 0xB;
const DMA_CLEAR_FLIP_FLOP: u16 = 0xC;
const MASK_ON: u8 = 0x05;
const MASK_OFF: u8 = 0x01;
const AUTO_INIT_PLAYBACK: u8 = 0x59;

/// A card that has been found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blaster {
    /// The DSP's major and minor version.
    pub version: (u8, u8),
}

/// How samples are laid out for the card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// Frames a second.
    pub rate: u32,
    /// Left and right by turns, not mono.
    pub stereo: bool,
    /// Signed 16-bit samples, not unsigned 8-bit ones.
    pub wide: bool,
}

impl Format {
    /// Replaces `bytes` with these frames, left and right, in this format.
    pub fn encode(self, frames: &[[i16; 2]], bytes: &mut Vec<u8>) {
        let narrow = |sample: i16| (sample.saturating_add(0x80) >> 8) as u8 ^ 0x80;
        let mono = frames.iter().map(|&[left, right]| left.midpoint(right));
        let stereo = frames.as_flattened().iter().copied();
        bytes.clear();
        match (self.stereo, self.wide) {
            (true, true) => bytes.extend(stereo.flat_map(i16::to_le_bytes)),
            (true, false) => bytes.extend(stereo.map(narrow)),
            (false, true) => bytes.extend(mono.flat_map(i16::to_le_bytes)),
            (false, false) => bytes.extend(mono.map(narrow)),
        }
    }
}

/// Such as `22050 Hz, 16-bit stereo`.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bits, channels) = (if self.wide { 16 } else { 8 }, if self.stereo { "stereo" } else { "mono" });
        write!(f, "{} Hz, {bits}-bit {channels}", self.rate)
    }
}

impl Blaster {
    /// Resets the DSP and asks its version. `None` if nothing answers.
    pub fn detect(pc: &mut Pc) -> Option<Blaster> {
        reset(pc)?;
        write(pc, &[VERSION]);
        Some(Blaster { version: (read(pc)?, read(pc)?) })
    }

    /// What it was sold as.
    pub fn name(self) -> &'static str {
        match self.version.0 {
            ..=2 => "Sound Blaster 2.0",
            3 => "Sound Blaster Pro",
            _ => "Sound Blaster 16",
        }
    }

    /// The best that the card can play by DMA at about this rate.
    pub fn format_near(self, rate: u32) -> Format {
        let rate = playable(rate);
        if self.version.0 >= 4 {
            return Format { rate, stereo: true, wide: true };
        }
        // The older cards count whole microseconds a byte, and cannot do stereo beyond 22 kHz.
        let stereo = self.version.0 == 3 && rate <= 22_050;
        let micros = micros_a_byte(rate, stereo) << u8::from(stereo);
        Format { rate: (1_000_000 + micros / 2) / micros, stereo, wide: false }
    }

    /// Plays two blocks of `frames` at `address` round and round, with an IRQ after each.
    /// They must lie inside one 64K page, and `format` must come from [`Blaster::format_near`].
    pub fn start_blocks(self, pc: &mut Pc, format: Format, address: u32, frames: usize) {
        let units = (frames << u8::from(format.stereo)) as u16;
        program_dma(pc, format.wide, address, 2 * units);
        let [low, high] = (units - 1).to_le_bytes();
        if format.wide {
            let [rate_high, rate_low] = (format.rate as u16).to_be_bytes();
            return write(pc, &[OUTPUT_RATE, rate_high, rate_low, OUTPUT_16_AUTO, SIGNED_STEREO, low, high]);
        }
        set_stereo(pc, format.stereo);
        let micros = micros_a_byte(format.rate, format.stereo);
        let start = if micros < 44 { HIGH_SPEED_AUTO } else { OUTPUT_AUTO };
        write(pc, &[TIME_CONSTANT, (256 - micros) as u8, BLOCK_SIZE, low, high, start]);
    }

    /// Tells the card that its IRQ has been heard.
    pub fn acknowledge(self, pc: &mut Pc, format: Format) {
        pc.read_port(if format.wide { port::SB_ACKNOWLEDGE_16 } else { port::SB_READ_STATUS });
    }

    /// How many frames of the two blocks the DMA controller has still to play before it wraps.
    pub fn frames_left(self, pc: &mut Pc, format: Format) -> usize {
        pc.write_port(dma_port(format.wide, DMA_CLEAR_FLIP_FLOP), 0);
        let count = u16::from_le_bytes([(); 2].map(|()| pc.read_port(dma_port(format.wide, DMA_COUNT))));
        (usize::from(count) + 1) >> u8::from(format.stereo)
    }

    /// Sets the DAC to one unsigned 8-bit sample, now.
    pub fn write_sample(self, pc: &mut Pc, sample: u8) {
        write(pc, &[DIRECT_OUTPUT, sample]);
    }

    /// Ends any transfer, and leaves the card ready for the next. Only a reset ends a high-speed one.
    pub fn stop(self, pc: &mut Pc) {
        reset(pc);
        set_stereo(pc, false);
        [false, true].into_iter().for_each(|wide| pc.write_port(dma_port(wide, DMA_MASK), MASK_ON));
        write(pc, &[SPEAKER_ON]);
    }
}

/// The nearest rate that every card can play.
pub(super) fn playable(rate: u32) -> u32 {
    rate.clamp(4000, 44_100)
}

fn set_stereo(pc: &mut Pc, stereo: bool) {
    pc.write_port(port::SB_MIXER_INDEX, OUTPUT_CONTROL);
    pc.write_port(port::SB_MIXER_DATA, if stereo { STEREO | FILTER_OFF } else { 0 });
}

fn micros_a_byte(rate: u32, stereo: bool) -> u32 {
    let bytes = rate << u8::from(stereo);
    (1_000_000 + bytes / 2) / bytes
}

fn reset(pc: &mut Pc) -> Option<()> {
    pc.write_port(port::SB_RESET, 1);
    (0..3).for_each(|_| _ = pc.read_port(port::SB_RESET));
    pc.write_port(port::SB_RESET, 0);
    (read(pc)? == READY).then_some(())
}

fn read(pc: &mut Pc) -> Option<u8> {
    (0..PATIENCE).find(|_| pc.read_port(port::SB_READ_STATUS) & FLAG != 0)?;
    Some(pc.read_port(port::SB_READ))
}

fn write(pc: &mut Pc, bytes: &[u8]) {
    for &byte in bytes {
        _ = (0..PATIENCE).find(|_| pc.read_port(port::SB_WRITE) & FLAG == 0);
        pc.write_port(port::SB_WRITE, byte);
    }
}

fn dma_port(wide: bool, register: u16) -> u16 {
    if wide { port::DMA2_FIRST + 2 * register } else { port::DMA1_FIRST + register }
}

fn program_dma(pc: &mut Pc, wide: bool, address: u32, units: u16) {
    let [address_low, address_high] = ((address >> u8::from(wide)) as u16).to_le_bytes();
    let [count_low, count_high] = (units - 1).to_le_bytes();
    pc.write_port(port::DMA_PAGES[if wide { 5 } else { 1 }], (address >> 16) as u8);
    for (register, value) in [
        (DMA_MASK, MASK_ON),
        (DMA_MODE, AUTO_INIT_PLAYBACK),
        (DMA_CLEAR_FLIP_FLOP, 0),
        (DMA_ADDRESS, address_low),
        (DMA_ADDRESS, address_high),
        (DMA_COUNT, count_low),
        (DMA_COUNT, count_high),
        (DMA_MASK, MASK_OFF),
    ] {
        pc.write_port(dma_port(wide, register), value);
    }
}
