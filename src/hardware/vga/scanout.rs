//! Follows the beam over the picture with the CRTC's address counters, and paints the frame.

use std::ops::Range;

use super::card::Card;
use super::frame::{Frame, PaletteChange};
use super::raster::Raster;
use super::shifter::{LineStart, Shifter};
use crate::time::Time;

#[derive(Clone)]
pub struct Scanout {
    pub frame: Frame,
    /// False once the beam has passed over any of this frame without painting it.
    pub whole: bool,
    /// Dots painted so far.
    painted: usize,
    line: LineStart,
    /// With double scan on, this is the line's second showing.
    repeating: bool,
    below_split: bool,
    blanked: bool,
    shifter: Shifter,
}

impl Scanout {
    pub fn new() -> Scanout {
        Scanout {
            frame: Frame::dark(),
            whole: false,
            painted: 0,
            line: LineStart::default(),
            repeating: false,
            below_split: false,
            blanked: false,
            shifter: Shifter::default(),
        }
    }

    /// The frame keeps the size that it starts with, even if the mode changes under the beam.
    pub fn begin_frame(&mut self, card: &Card, raster: &Raster, start_address: u16) {
        let frame = &mut self.frame;
        frame.number = raster.frames + 1;
        (frame.width, frame.height) = (raster.timing.shown_dots as usize, raster.timing.shown_lines as usize);
        frame.timing = raster.timing;
        frame.pixel = card.pixel_size();
        frame.indices.resize(frame.width * frame.height, 0);
        frame.palette = card.dac.palette();
        frame.changes.clear();
        (self.whole, self.painted) = (true, 0);
        (self.repeating, self.below_split, self.blanked) = (false, false, false);
        self.line.address = start_address.wrapping_add(card.crtc.byte_panning());
        self.line.row_scan = card.crtc.preset_row_scan();
        self.latch_panning(card);
    }

    /// A frame that the CRTC cut short is dark from there down.
    pub fn end_frame(&mut self, time: Time) {
        self.set_blanked(true);
        self.frame.indices[self.painted..].fill(0);
        self.frame.time = time;
    }

    #[cfg(feature = "lab")]
    pub fn unfinished(&self) -> (Frame, usize) {
        (self.frame.clone(), if self.whole { self.painted } else { 0 })
    }

    /// The change shows from the next dot that the beam paints.
    pub fn change_palette(&mut self, change: PaletteChange) {
        if self.whole && self.painted < self.frame.indices.len() {
            self.frame.changes.push((self.painted, change));
        }
    }

    /// The CPU's addresses that the present line may be drawn from, unless the frame needs no more painting.
    pub fn addresses_of_line(&self, card: &Card) -> Option<Range<u32>> {
        let shift = card.crtc.addressing().shift();
        // Panning brings one more character into view, and the CPU's low address bits can choose a plane.
        let first = u32::from(self.line.address) << shift;
        let offsets = first & !3..(first + ((card.crtc.shown_characters() + 2) << shift)).next_multiple_of(4);
        let window = card.graphics.window();
        // Fonts, banks and wrapping all send the fetch elsewhere.
        let in_one_run = card.attributes.is_graphics()
            && card.crtc.bank_bits() == 0
            && offsets.end.max(window.len() as u32) <= 0x10000;
        let addresses =
            if in_one_run { window.start + offsets.start..window.start + offsets.end } else { window };
        (self.whole && self.painted < self.frame.indices.len()).then_some(addresses)
    }

    /// Paints the next `dots` from where `raster` is, none of them in another frame.
    pub fn paint(&mut self, card: &Card, raster: &Raster, mut dots: u64) {
        let (width, mut left_in_line) = (self.frame.width, raster.dots_left_in_line());
        let (mut line, mut dot) = (raster.line, raster.dot as usize);
        let mut above = None;
        while self.whole && (line as usize) < self.frame.height {
            let row = line as usize * width;
            if dots < left_in_line {
                return self.paint_to(card, raster, line, row + width.min(dot + dots as usize));
            }
            // Most graphics modes show each line twice.
            let inputs = (self.painted == row && card.attributes.is_graphics()).then(|| {
                let bank = self.line.row_scan & card.crtc.bank_bits();
                (self.line.address, self.line.panning, bank, is_blanked(card, raster, line))
            });
            if inputs.is_some() && inputs == above {
                self.frame.indices.copy_within(row - width..row, row);
                self.painted += width;
            }
            self.paint_to(card, raster, line, row + width);
            self.next_line(card, line);
            dots -= left_in_line;
            (above, line, dot, left_in_line) = (inputs, line + 1, 0, raster.timing.total_dots.into());
        }
    }

    fn paint_to(&mut self, card: &Card, raster: &Raster, line: u32, end: usize) {
        if end <= self.painted {
            return;
        }
        self.set_blanked(is_blanked(card, raster, line));
        let first_dot = self.painted - line as usize * self.frame.width;
        let span = &mut self.frame.indices[self.painted..end];
        let shown = if card.attributes.shows_picture() { raster.timing.shown_dots as usize } else { 0 };
        let (picture, border) = span.split_at_mut(shown.saturating_sub(first_dot).min(span.len()));
        if !picture.is_empty() {
            self.shifter.draw(card, self.line, raster.frames, first_dot, picture);
        }
        border.fill(card.attributes.overscan());
        self.painted = end;
    }

    fn set_blanked(&mut self, blanked: bool) {
        if std::mem::replace(&mut self.blanked, blanked) != blanked {
            self.change_palette(PaletteChange::Blanked(blanked));
        }
    }

    fn next_line(&mut self, card: &Card, finished: u32) {
        let (crtc, line) = (&card.crtc, &mut self.line);
        self.repeating = crtc.double_scan() && !self.repeating;
        if finished == crtc.line_compare() {
            (line.address, line.row_scan, self.repeating, self.below_split) = (0, 0, false, true);
        } else if !self.repeating && line.row_scan == crtc.last_row_scan() {
            (line.address, line.row_scan) = (line.address.wrapping_add(crtc.row_pitch()), 0);
        } else if !self.repeating {
            line.row_scan = (line.row_scan + 1) % 32;
        }
        self.latch_panning(card);
    }

    fn latch_panning(&mut self, card: &Card) {
        self.line.panning = card.attributes.panning(card.sequencer.character_width() == 9, self.below_split);
    }
}

fn is_blanked(card: &Card, raster: &Raster, line: u32) -> bool {
    card.sequencer.screen_off() || line >= raster.timing.shown_lines || card.crtc.is_blanked(line)
}
