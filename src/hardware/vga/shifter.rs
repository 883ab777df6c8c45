//! From video memory to a scan line of DAC indices, one character clock at a time.
//!
//! A `u64` here is eight dots, leftmost lowest.

use super::card::Card;
use super::crtc::Addressing;
use super::graphics::Shift;

/// The CRTC's counters as a scan line begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineStart {
    pub address: u16,
    pub row_scan: u8,
    /// In dots of the sequencer's clock.
    pub panning: u32,
}

const EVERY_DOT: u64 = 0x0101_0101_0101_0101;
const IDENTITY: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
const BYTES_PER_GLYPH: u16 = 32;

/// A byte's bits as dots of 0 or 1.
#[inline]
fn bits_to_dots(byte: u8) -> u64 {
    (u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7) & EVERY_DOT
}

#[inline]
fn planar(planes: u32) -> u64 {
    planes.to_le_bytes().into_iter().rev().fold(0, |dots, plane| dots << 1 | bits_to_dots(plane))
}

#[inline]
fn interleaved(planes: u32) -> u64 {
    let planes = planes.to_le_bytes();
    u64::from_le_bytes(std::array::from_fn(|dot| {
        let (half, shift) = (dot / 4, 6 - 2 * (dot % 4));
        planes[half] >> shift & 3 | (planes[half + 2] >> shift & 3) << 2
    }))
}

#[inline]
fn packed(planes: u32) -> u64 {
    let halves = (u64::from(planes) | u64::from(planes) << 16) & 0x0000_FFFF_0000_FFFF;
    ((halves | halves << 8) & 0x00FF_00FF_00FF_00FF) * 0x0101
}

#[inline]
fn each_dot(dots: u64, map: impl Fn(usize) -> u8) -> u64 {
    u64::from_le_bytes(dots.to_le_bytes().map(|dot| map(dot.into())))
}

#[derive(Clone, Default)]
pub struct Shifter {
    /// Whole characters, before panning and the half-speed clock pick dots from them.
    dots: Vec<u8>,
}

impl Shifter {
    /// Fills `out` with the line's dots from `first_dot` on. `frame` drives the blinking.
    pub fn draw(&mut self, card: &Card, line: LineStart, frame: u64, first_dot: usize, out: &mut [u8]) {
        let (width, halve) = (card.sequencer.character_width() as usize, card.sequencer.dot_shift());
        let position = |dot: usize| (dot >> halve) + line.panning as usize;
        let (first, last) = (position(first_dot) / width, position(first_dot + out.len() - 1) / width);
        self.dots.resize((last + 1 - first) * width, 0);

        let characters = Characters { card, line, first, dots: &mut self.dots };
        if card.attributes.is_graphics() {
            characters.graphics()
        } else {
            characters.text(frame)
        }

        let source = |dot: usize| position(dot) - first * width;
        if halve == 0 {
            out.copy_from_slice(&self.dots[source(first_dot)..][..out.len()]);
        } else {
            (first_dot..).zip(out).for_each(|(dot, out)| *out = self.dots[source(dot)]);
        }
    }
}

/// A run of character clocks on one line, and the room for their dots.
struct Characters<'a> {
    card: &'a Card,
    line: LineStart,
    first: usize,
    dots: &'a mut [u8],
}

impl Characters<'_> {
    fn graphics(self) {
        let attributes = &self.card.attributes;
        match self.card.graphics.shift() {
            Shift::Packed256 => match attributes.nibbles() {
                IDENTITY => self.fetch(|_, planes| (packed(planes), 0)),
                nibbles => self.fetch(|_, planes| {
                    (each_dot(packed(planes), |dot| nibbles[dot >> 4] << 4 | nibbles[dot & 15]), 0)
                }),
            },
            shift => {
                let colors = attributes.colors();
                self.fetch(|_, planes| {
                    let dots = if shift == Shift::Planar { planar(planes) } else { interleaved(planes) };
                    (each_dot(dots, |dot| colors[dot & 15]), colors[0])
                });
            }
        }
    }

    fn text(self, frame: u64) {
        let (card, row_scan) = (self.card, self.line.row_scan);
        let (colors, fonts) = (card.attributes.colors(), card.sequencer.fonts());
        // The cursor blinks every 16 frames and characters every 32.
        let cursor = card.crtc.cursor(row_scan).filter(|_| frame & 8 == 0);
        let blink_bit = if card.attributes.blinks() { 0x80 } else { 0 };
        let hidden_bit = if frame & 16 == 0 { 0 } else { blink_bit };
        let on_underline = row_scan == card.crtc.underline_row_scan();
        let line_graphics = card.attributes.line_graphics();

        self.fetch(|counter, planes| {
            let [code, attribute, ..] = planes.to_le_bytes();
            let glyph = fonts[usize::from(attribute >> 3 & 1)] + u16::from(code) * BYTES_PER_GLYPH;
            let row = (card.planes[usize::from(glyph + u16::from(row_scan))] >> 16) as u8;
            let (row, ninth) = match () {
                () if cursor == Some(counter) => (0xFF, true),
                () if attribute & hidden_bit != 0 => (0, false),
                () if on_underline && attribute & 0x77 == 0x01 => (0xFF, true),
                () => (row, line_graphics && matches!(code, 0xC0..=0xDF) && row & 1 != 0),
            };
            let ink = colors[usize::from(attribute & 15)];
            let paper = colors[usize::from((attribute & !blink_bit) >> 4)];
            let dots = (EVERY_DOT * u64::from(paper)) ^ (bits_to_dots(row) * u64::from(ink ^ paper));
            (dots, if ninth { ink } else { paper })
        });
    }

    /// `shift` turns the address counter and the four bytes at it into eight dots and a ninth.
    #[inline]
    fn fetch(self, shift: impl Fn(u16, u32) -> (u64, u8)) {
        match self.card.crtc.addressing() {
            Addressing::Byte => self.fetch_at(|counter| counter, shift),
            Addressing::Word { wrap } => self.fetch_at(|counter| counter << 1 | counter >> wrap & 1, shift),
            Addressing::Doubleword => self.fetch_at(|counter| counter << 2, shift),
        }
    }

    #[inline]
    fn fetch_at(self, address_of: impl Fn(u16) -> u16, shift: impl Fn(u16, u32) -> (u64, u8)) {
        let Characters { card, line, first, dots } = self;
        let bank_mask = u16::from(card.crtc.bank_bits()) << 13;
        let bank = u16::from(line.row_scan & 3) << 13 & bank_mask;
        let count_shift = card.crtc.count_shift();
        let character = |clock: usize| {
            let counter = line.address.wrapping_add((clock >> count_shift) as u16);
            shift(counter, card.planes[usize::from(address_of(counter) & !bank_mask | bank)])
        };
        if card.sequencer.character_width() == 8 {
            for (out, clock) in dots.as_chunks_mut::<8>().0.iter_mut().zip(first..) {
                *out = character(clock).0.to_le_bytes();
            }
        } else {
            for ([eight @ .., ninth], clock) in dots.as_chunks_mut::<9>().0.iter_mut().zip(first..) {
                let (dots, last) = character(clock);
                (*eight, *ninth) = (dots.to_le_bytes(), last);
            }
        }
    }
}
