//! The card's registers and memory: everything that the picture is made from.

use super::attributes::Attributes;
use super::crtc::Crtc;
use super::dac::Dac;
use super::graphics::{Graphics, Shift, spread};
use super::raster::{CLOCK_25_MHZ, CLOCK_28_MHZ, Timing};
use super::sequencer::Sequencer;
use crate::hardware::bit;

/// 64K addresses with a byte in each of the four planes, plane 0 lowest.
pub type Planes = [u32; 0x10000];

#[derive(Clone)]
pub struct Card {
    /// The miscellaneous output register.
    pub misc: u8,
    pub crtc: Crtc,
    pub sequencer: Sequencer,
    pub graphics: Graphics,
    pub attributes: Attributes,
    pub dac: Dac,
    pub planes: Box<Planes>,
}

impl Card {
    pub fn new() -> Card {
        Card {
            misc: 0,
            crtc: Crtc::default(),
            sequencer: Sequencer::default(),
            graphics: Graphics::default(),
            attributes: Attributes::default(),
            dac: Dac::new(),
            planes: vec![0; 0x10000].try_into().expect("the lengths match"),
        }
    }

    /// The CRTC answers at 3Dxh as on a colour card, not at 3Bxh as on a monochrome one.
    pub fn is_color(&self) -> bool {
        bit(self.misc, 0)
    }

    pub fn timing(&self) -> Timing {
        let character = self.sequencer.character_width() << self.sequencer.dot_shift();
        let (total_dots, total_lines) = (self.crtc.total_characters() * character, self.crtc.total_lines());
        Timing {
            clock: if bit(self.misc, 2) { CLOCK_28_MHZ } else { CLOCK_25_MHZ },
            total_dots,
            shown_dots: total_dots.min(self.crtc.shown_characters() * character),
            total_lines,
            shown_lines: total_lines.min(self.crtc.shown_lines()),
            retrace: self.crtc.retrace(),
        }
    }

    /// Dots and lines to one of the mode's own pixels.
    pub fn pixel_size(&self) -> (usize, usize) {
        let graphics = self.attributes.is_graphics();
        let packed = graphics && self.graphics.shift() == Shift::Packed256;
        let repeats = if graphics && self.crtc.bank_bits() == 0 { self.crtc.last_row_scan() + 1 } else { 1 };
        (
            1 << self.sequencer.dot_shift() << u8::from(packed),
            usize::from(repeats) << u8::from(self.crtc.double_scan()),
        )
    }

    /// Where a linear address falls in the card's window, if it does.
    #[inline]
    pub fn decode(&self, address: u32) -> Option<u16> {
        let window = self.graphics.window();
        (bit(self.misc, 1) && window.contains(&address)).then(|| (address - window.start) as u16)
    }

    /// Every read loads all four latches, whatever the CPU gets.
    pub fn read(&mut self, address: u32) -> u8 {
        let Some((planes, value)) = self.fetch(address) else { return 0xFF };
        self.graphics.latches = planes;
        value
    }

    /// The four planes at an address, and what the CPU gets of them.
    pub fn fetch(&self, address: u32) -> Option<(u32, u8)> {
        let offset = self.decode(address)?;
        // The low address bits that choose a plane are dropped, not shifted out.
        let chooses = if self.sequencer.chain_4() { 3 } else { u16::from(self.graphics.odd_even()) };
        let plane = self.graphics.read_plane() & !u32::from(chooses) | u32::from(offset & chooses);
        let planes = self.planes[usize::from(offset & !chooses)];
        Some((planes, self.graphics.select(planes, plane)))
    }

    #[inline]
    fn write_byte(&mut self, address: u32, value: u8) {
        let Some(offset) = self.decode(address) else { return };
        let (offset, planes) = match (self.sequencer.chain_4(), self.sequencer.odd_even()) {
            (true, _) => (offset & !3, 1 << (offset & 3)),
            (false, true) => (offset & !1, 0b0101 << (offset & 1)),
            (false, false) => (offset, 0b1111),
        };
        let reached = spread(planes & self.sequencer.map_mask());
        let cell = &mut self.planes[usize::from(offset)];
        *cell = *cell & !reached | self.graphics.combine(value) & reached;
    }

    #[inline]
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        let done = if bytes.len() >= 4 { self.write_run(address, bytes) } else { 0 };
        for (address, &value) in (address + done as u32..).zip(&bytes[done..]) {
            self.write_byte(address, value);
        }
    }

    /// Takes as many leading bytes as can go straight into the planes, and says how many.
    fn write_run(&mut self, address: u32, bytes: &[u8]) -> usize {
        let Some(offset) = self.decode(address).filter(|_| self.graphics.is_transparent()) else { return 0 };
        let room = (self.graphics.window().end - address).min(0x10000 - u32::from(offset));
        let bytes = &bytes[..bytes.len().min(room as usize)];
        let reached = spread(self.sequencer.map_mask());
        let store =
            |cell: &mut u32, planes: [u8; 4]| *cell = *cell & !reached | u32::from_le_bytes(planes) & reached;
        let cells = &mut self.planes[usize::from(offset)..];
        match (self.sequencer.chain_4(), self.sequencer.odd_even()) {
            (true, _) if offset % 4 == 0 => {
                let (groups, _) = bytes.as_chunks::<4>();
                cells.iter_mut().step_by(4).zip(groups).for_each(|(cell, &group)| store(cell, group));
                4 * groups.len()
            }
            (false, false) => {
                cells.iter_mut().zip(bytes).for_each(|(cell, &byte)| store(cell, [byte; 4]));
                bytes.len()
            }
            _ => 0,
        }
    }
}
