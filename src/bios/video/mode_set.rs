//! INT 10h function 00h: programs every register of the card, as a mode's table has them.

use super::modes::{Layout, Mode};
use super::{colors, fonts, text};
use crate::bios::mouse::cursor;
use crate::bios::{Bios, bda, vector};
use crate::hardware::event::{EventKind, Unsupported};
use crate::hardware::port;
use crate::hardware::vga::crtc;

/// In the mode number and in `bda::VIDEO_CONTROL`.
pub const KEEP_MEMORY: u8 = 0x80;
const MEMORY_256K: u8 = 0x60;
/// A grey space.
const BLANK_CELL: [u8; 2] = [b' ', 0x07];

/// What `bda::MODE_OPTIONS` holds for 200, 350 and 400 lines.
const LINE_OPTIONS: [(u8, u16); 3] = [(0x81, 200), (0x01, 350), (0x11, 400)];

pub fn choose_text_lines(bios: &mut Bios, choice: u8) {
    bios.write(bda::MODE_OPTIONS, LINE_OPTIONS[usize::from(choice.min(2))].0);
}

pub fn text_lines(bios: &mut Bios) -> u16 {
    let options: u8 = bios.read(bda::MODE_OPTIONS);
    LINE_OPTIONS.into_iter().find(|&(own, _)| own == options).map_or(400, |(_, lines)| lines)
}

pub fn set(bios: &mut Bios, requested: u8) {
    let number = requested & !KEEP_MEMORY;
    let Some(mode) = Mode::numbered(number) else { return bios.bus.report(Unsupported::VideoMode(number)) };
    let mode = &mode.with_lines(text_lines(bios));
    bios.bus.log(EventKind::ModeSet(number));
    cursor::forget(bios);
    program_registers(bios, mode);
    colors::set_dac(bios, 0, (0..=u8::MAX).map(|index| mode.colors.entry(index)));

    bios.write(bda::VIDEO_MODE, number);
    bios.write(bda::COLUMNS, u16::from(mode.columns));
    bios.write(bda::LAST_ROW, mode.rows - 1);
    bios.write(bda::CHARACTER_HEIGHT, u16::from(mode.font.height));
    bios.write(bda::PAGE_SIZE, mode.page_size);
    bios.write(bda::PAGE_START, 0u16);
    bios.write(bda::ACTIVE_PAGE, 0u8);
    bios.write_bytes(bda::CURSORS, &[0; 16]);
    bios.write(bda::CRTC_PORT, port::CRTC_INDEX);
    bios.write(bda::VIDEO_CONTROL, requested & KEEP_MEMORY | MEMORY_256K);
    bios.set_vector(vector::GRAPHICS_FONT, mode.font.address);

    if requested & KEEP_MEMORY == 0 {
        let cleared = match mode.layout {
            Layout::Text => BLANK_CELL.repeat(0x4000),
            Layout::Cga(_) => vec![0; 0x8000],
            Layout::Planar | Layout::Packed => vec![0; 0x10000],
        };
        bios.write_bytes(mode.base(), &cleared);
    }
    if mode.layout == Layout::Text {
        fonts::load(bios, 0, 0, mode.font.height, mode.font.glyphs);
        text::set_cursor_shape(bios, text::UNDERLINE_CURSOR);
    }
}

fn program_registers(bios: &mut Bios, mode: &Mode) {
    bios.write_port(port::MISC_WRITE, mode.misc);
    for (register, value) in [0x03].into_iter().chain(mode.sequencer).enumerate() {
        bios.write_register(port::SEQUENCER_INDEX, register, value);
    }
    // Registers 0 to 7 are locked until bit 7 of this one is cleared.
    bios.write_register(port::CRTC_INDEX, crtc::VERTICAL_RETRACE_END, 0);
    for (register, value) in mode.crtc().enumerate() {
        bios.write_register(port::CRTC_INDEX, register, value);
    }
    for (register, value) in [0; 5].into_iter().chain(mode.graphics).chain([0x0F, 0xFF]).enumerate() {
        bios.write_register(port::GRAPHICS_INDEX, register, value);
    }
    for (register, value) in (0..).zip(mode.palette.into_iter().chain(mode.attributes)) {
        colors::set_attribute(bios, register, value);
    }
    bios.write_port(port::PEL_MASK, 0xFF);
}
