//! What a write means for the picture, for an observer of the bus.

use std::ops::RangeInclusive;

use super::Vga;
use crate::hardware::port;
use crate::hardware::target::Target;
use crate::time::Time;

impl Vga {
    /// Writes memory, and returns the top scan lines of the first and last rows in view that this changed.
    pub fn write_watched(&mut self, now: Time, address: u32, bytes: &[u8]) -> Option<RangeInclusive<u16>> {
        let offset = self.card.decode(address).map_or(0, usize::from);
        let cells = offset & !3..(offset + bytes.len()).min(self.card.planes.len());
        let mut before = std::mem::take(&mut self.watched);
        before.clear();
        before.extend_from_slice(&self.card.planes[cells.clone()]);
        self.write_memory(now, address, bytes);

        let start = self.latched_start(now);
        let changed = cells.zip(&before).filter(|&(cell, &old)| self.card.planes[cell] != old);
        let mut lines = changed.filter_map(|(cell, _)| self.line_of(cell as u16, start));
        let ends = lines.next().map(|first| (first, lines.next_back().unwrap_or(first)));
        self.watched = before;
        ends.map(|(first, last)| first.min(last)..=first.max(last))
    }

    fn latched_start(&self, now: Time) -> u16 {
        match self.raster.retraces_within(self.raster.dots_until(now)) {
            true => self.card.crtc.start_address(),
            false => self.start_address,
        }
    }

    /// The first scan line that shows a cell of memory, above the split screen or below it.
    fn line_of(&self, cell: u16, start: u16) -> Option<u16> {
        let (crtc, shown) = (&self.card.crtc, self.raster.timing.shown_lines);
        let shift = crtc.addressing().shift();
        let counter = (cell & !(u16::from(crtc.bank_bits()) << 13)) >> shift;
        let line_from = |start: u16| {
            let distance = counter.wrapping_sub(start) & u16::MAX >> shift;
            let row = distance.checked_div(crtc.row_pitch())?;
            let column = u32::from(distance - row * crtc.row_pitch());
            (column <= crtc.shown_characters()).then(|| u32::from(row) * crtc.row_height())
        };
        let split = shown.min(crtc.line_compare() + 1);
        let below = || line_from(0).map(|line| split + line).filter(|&line| line < shown);
        line_from(start).filter(|&line| line < split).or_else(below).map(|line| line as u16)
    }

    /// The register that a write to this port would reach, and whether this value would change the picture.
    pub fn aim(&self, port: u16, value: u8) -> Option<(Target, bool)> {
        let (card, port) = (&self.card, self.decode(port)?);
        let (target, old) = match port {
            port::DAC_DATA => {
                return Some((Target::Color(card.dac.write_index()), card.dac.would_change(value)));
            }
            port::ATTRIBUTE_WRITE if card.attributes.expects_data() => {
                (Target::Attribute(card.attributes.index() & 31), card.attributes.read())
            }
            port::CRTC_DATA => (Target::Crtc(card.crtc.index), card.crtc.read()),
            port::SEQUENCER_DATA => (Target::Sequencer(card.sequencer.index), card.sequencer.read()),
            port::GRAPHICS_DATA => return Some((Target::Graphics(card.graphics.index), false)),
            port::PEL_MASK => (Target::Port(port), card.dac.mask),
            _ => return None,
        };
        let is_acknowledgement = target == Target::Crtc(super::crtc::VERTICAL_RETRACE_END as u8);
        Some((target, value != old && self.changes_picture(port) && !is_acknowledgement))
    }

    /// The frame that the beam is on, and how many of its dots are drawn.
    #[cfg(feature = "lab")]
    pub fn unfinished_frame(&mut self, now: Time) -> (super::Frame, usize) {
        self.catch_up(now);
        self.scanout.unfinished()
    }

    /// Every register of the CRTC, the sequencer, the graphics controller and the attribute controller.
    #[cfg(feature = "lab")]
    pub fn registers(&self) -> [&[u8]; 4] {
        let card = &self.card;
        [
            &card.crtc.registers,
            &card.sequencer.registers[..5],
            &card.graphics.registers[..9],
            &card.attributes.registers[..0x15],
        ]
    }
}
