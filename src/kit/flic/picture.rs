//! What each kind of chunk does to the picture and its palette.

use super::LARGEST;
use crate::kit::bytes::{Bytes, Short};

const COLOR_256: u16 = 4;
const DELTA_FLC: u16 = 7;
const COLOR_64: u16 = 11;
const DELTA_FLI: u16 = 12;
const BLACK: u16 = 13;
const BYTE_RUN: u16 = 15;
pub const LITERAL: u16 = 16;

/// Reading a packet's counts and starting a string instruction, which then takes a clock a pixel.
const PACKET_CLOCKS: u64 = 30;

#[derive(Clone, Copy)]
pub enum Fault {
    Short,
    Wrong(&'static str),
}

impl From<Short> for Fault {
    fn from(_: Short) -> Fault {
        Fault::Short
    }
}

const OUTSIDE: Fault = Fault::Wrong("it draws outside the picture");

#[derive(Clone, Debug)]
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<u8>,
    pub palette: [[u8; 3]; 256],
    pub clocks: u64,
}

impl Picture {
    pub fn black(width: usize, height: usize) -> Picture {
        Picture { width, pixels: vec![0; width * height], palette: [[0; 3]; 256], clocks: 0 }
    }

    pub fn apply(&mut self, kind: u16, body: Bytes) -> Result<(), Fault> {
        match kind {
            COLOR_256 => self.colors(body, |level| level),
            COLOR_64 => self.colors(body, |level| level << 2 | (level & 63) >> 4),
            DELTA_FLC => self.word_delta(body),
            DELTA_FLI => self.byte_delta(body),
            BYTE_RUN => self.byte_run(body),
            LITERAL => self.literal(body),
            BLACK => {
                self.pixels.fill(0);
                self.clocks += self.pixels.len() as u64;
                Ok(())
            }
            // The postage stamp is a preview for file lists, and other programs add chunks of their own.
            _ => Ok(()),
        }
    }

    fn colors(&mut self, mut body: Bytes, widen: fn(u8) -> u8) -> Result<(), Fault> {
        let mut index = 0;
        for _ in 0..body.u16()? {
            index += usize::from(body.u8()?);
            let count = usize::from(body.u8()?.wrapping_sub(1)) + 1;
            let colors = self.palette.get_mut(index..index + count);
            let levels = colors.ok_or(Fault::Wrong("it sets a colour past the 256th"))?.as_flattened_mut();
            levels.iter_mut().zip(body.take(3 * count)?).for_each(|(level, &new)| *level = widen(new));
            index += count;
            self.clocks += PACKET_CLOCKS + 3 * count as u64;
        }
        Ok(())
    }

    fn literal(&mut self, mut body: Bytes) -> Result<(), Fault> {
        // Some writers pad each row to a multiple of four bytes.
        let (height, padded) = (self.pixels.len() / self.width, self.width.next_multiple_of(4));
        let stride = if body.0.len() == padded * height { padded } else { self.width };
        for y in 0..height {
            self.put(0, y, &body.take(stride)?[..self.width], 1)?;
        }
        Ok(())
    }

    fn byte_run(&mut self, mut body: Bytes) -> Result<(), Fault> {
        for y in 0..self.pixels.len() / self.width {
            // A row's count of packets overflows in wide pictures, so the width says when it is done.
            body.u8()?;
            let mut x = 0;
            while x < self.width {
                x = match signed_count(&mut body)? {
                    (count, false) => self.put(x, y, body.take(1)?, count)?,
                    (count, true) => self.put(x, y, body.take(count)?, 1)?,
                };
            }
        }
        Ok(())
    }

    fn byte_delta(&mut self, mut body: Bytes) -> Result<(), Fault> {
        let top = usize::from(body.u16()?);
        for y in top..top + usize::from(body.u16()?) {
            let packets = body.u8()?;
            self.delta_row(&mut body, y, packets.into(), 1)?;
        }
        Ok(())
    }

    fn word_delta(&mut self, mut body: Bytes) -> Result<(), Fault> {
        let (mut y, mut rows) = (0usize, body.u16()?);
        while rows > 0 {
            let opcode = body.u16()?;
            match opcode >> 14 {
                0b00 => {
                    self.delta_row(&mut body, y, opcode, 2)?;
                    (y, rows) = (y + 1, rows - 1);
                }
                // Words cannot reach the last pixel of an odd width.
                0b10 => _ = self.put(self.width - 1, y, &[opcode as u8], 1)?,
                0b11 => y = (y + usize::from(opcode.wrapping_neg())).min(LARGEST),
                _ => return Err(Fault::Wrong("a row has an undefined opcode")),
            }
        }
        Ok(())
    }

    /// Packets that each skip some pixels, and then copy or repeat units of one or two.
    fn delta_row(&mut self, body: &mut Bytes, y: usize, packets: u16, unit: usize) -> Result<(), Fault> {
        let mut x = 0;
        for _ in 0..packets {
            x += usize::from(body.u8()?);
            x = match signed_count(body)? {
                (count, false) => self.put(x, y, body.take(unit * count)?, 1)?,
                (count, true) => self.put(x, y, body.take(unit)?, count)?,
            };
        }
        Ok(())
    }

    /// Draws a pattern so many times over, and returns the column after it.
    fn put(&mut self, x: usize, y: usize, pattern: &[u8], times: usize) -> Result<usize, Fault> {
        let end = x + pattern.len() * times;
        let row = self.pixels.chunks_exact_mut(self.width).nth(y).ok_or(OUTSIDE)?;
        // A writer that thinks in words may cover the byte after an odd width.
        if end > self.width.next_multiple_of(2) {
            return Err(OUTSIDE);
        }
        let pixels = row[x.min(self.width)..end.min(self.width)].iter_mut();
        pixels.zip(pattern.iter().cycle()).for_each(|(pixel, &new)| *pixel = new);
        self.clocks += PACKET_CLOCKS + (end - x) as u64;
        Ok(end)
    }
}

/// A signed byte's size, and whether it is negative.
fn signed_count(body: &mut Bytes) -> Result<(usize, bool), Short> {
    let count = body.u8()?.cast_signed();
    Ok((count.unsigned_abs().into(), count < 0))
}
