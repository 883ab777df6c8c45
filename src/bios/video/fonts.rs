//! INT 10h function 11h: the character generator.

use super::modes::{Layout, Mode};
use super::{mode_set, text};
use crate::bios::regs::{FarPointer, Regs};
use crate::bios::rom::{self, FONT_8, FONT_14, FONT_16};
use crate::bios::{Bios, bda, vector};
use crate::hardware::port;
use crate::hardware::vga::{crtc, graphics, sequencer};

pub fn serve(bios: &mut Bios, mode: &Mode, regs: &mut Regs) {
    let own = FarPointer { segment: regs.es, offset: regs.bp };
    match regs.al() {
        0x00 | 0x10 => {
            let glyphs =
                bios.read_bytes(own.linear(), usize::from(regs.cx.min(256)) * usize::from(regs.bh()));
            load_for_text(bios, mode, regs, regs.dl(), regs.bh(), &glyphs);
        }
        0x01 | 0x11 => load_for_text(bios, mode, regs, 0, 14, FONT_14.glyphs),
        0x02 | 0x12 => load_for_text(bios, mode, regs, 0, 8, FONT_8.glyphs),
        0x04 | 0x14 => load_for_text(bios, mode, regs, 0, 16, FONT_16.glyphs),
        0x03 => bios.write_register(port::SEQUENCER_INDEX, sequencer::CHARACTER_MAP_SELECT, regs.bl()),
        0x20 => bios.set_vector(vector::UPPER_FONT, own),
        0x21 => choose_for_graphics(bios, regs, own, regs.cx),
        0x22 => choose_for_graphics(bios, regs, FONT_14.address, 14),
        0x23 => choose_for_graphics(bios, regs, FONT_8.address, 8),
        0x24 => choose_for_graphics(bios, regs, FONT_16.address, 16),
        0x30 => {
            let font = match regs.bh() {
                0 => bios.vector(vector::UPPER_FONT),
                1 => bios.vector(vector::GRAPHICS_FONT),
                2 | 5 => FONT_14.address,
                3 => FONT_8.address,
                4 => rom::UPPER_FONT,
                _ => FONT_16.address,
            };
            (regs.es, regs.bp, regs.cx) = (font.segment, font.offset, bios.read(bda::CHARACTER_HEIGHT));
            regs.set_dl(bios.read(bda::LAST_ROW));
        }
        _ => bios.unsupported(vector::VIDEO, regs),
    }
}

/// Copies glyphs into plane 2, which a text mode otherwise keeps out of the CPU's reach.
pub fn load(bios: &mut Bios, font_number: u8, first_code: u8, height: u8, glyphs: &[u8]) {
    let opened = [
        (port::SEQUENCER_INDEX, sequencer::MAP_MASK, 0x04),
        (port::SEQUENCER_INDEX, sequencer::MEMORY_MODE, 0x06),
        (port::GRAPHICS_INDEX, graphics::MODE, 0x00),
        (port::GRAPHICS_INDEX, graphics::MISCELLANEOUS, 0x04),
    ];
    let before = opened.map(|(chip, register, value)| {
        let before = bios.read_register(chip, register);
        bios.write_register(chip, register, value);
        (chip, register, before)
    });
    let font = 0xA0000 + u32::from(sequencer::font_offset(font_number));
    for (code, glyph) in (u32::from(first_code)..256).zip(glyphs.chunks(height.max(1).into())) {
        bios.write_bytes(font + 32 * code, glyph);
    }
    for (chip, register, value) in before {
        bios.write_register(chip, register, value);
    }
}

/// Subfunctions 10h and up also fit the rows to the font, which is how 80x50 is made.
fn load_for_text(bios: &mut Bios, mode: &Mode, regs: &Regs, first_code: u8, height: u8, glyphs: &[u8]) {
    load(bios, regs.bl(), first_code, height, glyphs);
    if regs.al() < 0x10 || mode.layout != Layout::Text || !(2..=32).contains(&height) {
        return;
    }
    let flags = bios.read_register(port::CRTC_INDEX, crtc::MAXIMUM_SCAN_LINE) & !31;
    bios.write_register(port::CRTC_INDEX, crtc::MAXIMUM_SCAN_LINE, flags | (height - 1));
    let rows = mode_set::text_lines(bios) / u16::from(height);
    bios.write(bda::LAST_ROW, (rows - 1) as u8);
    bios.write(bda::CHARACTER_HEIGHT, u16::from(height));
    bios.write(bda::PAGE_SIZE, (2 * rows * u16::from(mode.columns)).next_multiple_of(256));
    text::set_cursor_shape(bios, text::UNDERLINE_CURSOR);
}

fn choose_for_graphics(bios: &mut Bios, regs: &Regs, font: FarPointer, height: u16) {
    let rows = [regs.dl(), 14, 25, 43][usize::from(regs.bl() & 3)];
    bios.set_vector(vector::GRAPHICS_FONT, font);
    bios.write(bda::CHARACTER_HEIGHT, height);
    bios.write(bda::LAST_ROW, rows.wrapping_sub(1));
}
