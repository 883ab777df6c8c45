//! Text in a back buffer of 320x200, in the BIOS's 8x8 font.

use super::graphics::WIDTH;
use crate::guest::{Pc, Regs, cp437, linear, vector};

const CHARACTER_CLOCKS: u64 = 300;

/// The glyphs, copied from ROM.
pub struct Font(Vec<u8>);

impl Font {
    /// Asks the BIOS where its font is.
    pub fn load(pc: &mut Pc) -> Font {
        let regs = pc.int(vector::VIDEO, Regs { bx: 0x0300, ..Regs::function(0x11, 0x30) });
        let mut glyphs = vec![0; 256 * 8];
        pc.read_bytes(linear(regs.es, regs.bp), &mut glyphs);
        Font(glyphs)
    }

    /// Draws text on black, on the grid of 40 columns and 25 rows. What does not fit is left out.
    pub fn draw(&self, pc: &mut Pc, pixels: &mut [u8], column: usize, row: usize, color: u8, text: &str) {
        for (column, character) in (column..WIDTH as usize / 8).zip(text.chars()) {
            let glyph = &self.0[8 * usize::from(cp437::from_char(character).unwrap_or(b'?'))..][..8];
            for (line, bits) in pixels.chunks_exact_mut(WIDTH as usize).skip(8 * row).zip(glyph) {
                (0..8).for_each(|x| line[8 * column + x] = if bits << x & 0x80 != 0 { color } else { 0 });
            }
        }
        pc.work(CHARACTER_CLOCKS * text.len() as u64);
    }
}
