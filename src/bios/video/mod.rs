//! INT 10h: the video services.

mod colors;
mod default_colors;
mod display;
mod fonts;
mod mode_set;
mod modes;
mod pixels;
mod text;

use super::regs::{Regs, word};
use super::{Bios, bda, rom, vector};
use crate::hardware::bus::linear;
use crate::hardware::port;
use crate::hardware::vga::sequencer;
pub use display::Display;
use modes::{Layout, Mode};
use text::{Cell, Screen};

/// What function 1Ah calls a VGA with a colour monitor.
const VGA_COLOR: u16 = 0x0008;

pub fn serve(bios: &mut Bios, regs: &mut Regs) {
    if regs.ah() == 0x00 {
        return mode_set::set(bios, regs.al());
    }
    let Some(mode) = Mode::numbered(bios.read(bda::VIDEO_MODE)) else {
        return bios.unsupported(vector::VIDEO, regs);
    };
    let active_page = bios.read(bda::ACTIVE_PAGE);
    let page = match regs.ah() {
        0x05 => regs.al(),
        0x06 | 0x07 | 0x0E => active_page,
        _ => regs.bh(),
    };
    let screen = Screen::new(bios, mode, page);
    match regs.ah() {
        0x01 => text::set_cursor_shape(bios, regs.cx),
        0x02 => screen.move_cursor(bios, regs.dx.into()),
        0x03 => (regs.cx, regs.dx) = (bios.read(bda::CURSOR_SHAPE), screen.cursor(bios).into()),
        0x05 => screen.show(bios),
        0x06 => screen.scroll(bios, regs.cx.into(), regs.dx.into(), regs.al().into(), regs.bh()),
        0x07 => screen.scroll(bios, regs.cx.into(), regs.dx.into(), -i32::from(regs.al()), regs.bh()),
        0x08 => regs.ax = screen.read_character(bios),
        0x09 | 0x0A => screen.repeat_character(bios, regs.al(), regs.bl(), regs.ah() == 0x09, regs.cx),
        0x0B => colors::set_cga(bios, mode, regs),
        0x0C => screen.pixels().set(bios, regs.cx.into(), regs.dx.into(), regs.al()),
        0x0D => regs.set_al(screen.pixels().get(bios, regs.cx.into(), regs.dx.into())),
        0x0E => screen.teletype(bios, regs.al(), regs.bl(), false),
        0x0F => {
            let kept_memory = bios.read::<u8>(bda::VIDEO_CONTROL) & mode_set::KEEP_MEMORY;
            regs.ax = word(bios.read(bda::COLUMNS), bios.read::<u8>(bda::VIDEO_MODE) | kept_memory);
            regs.set_bh(active_page);
        }
        0x10 => colors::serve(bios, regs),
        0x11 => fonts::serve(bios, mode, regs),
        0x12 => alternate(bios, regs),
        0x13 => write_string(bios, &screen, regs),
        0x1A if regs.al() == 0 => {
            regs.set_al(0x1A);
            regs.bx = VGA_COLOR;
        }
        0x1B => describe(bios, mode, regs),
        // These ask for a Hercules driver and a multitasker's screen. Unchanged registers say that neither is there.
        0xEF | 0xFE => {}
        _ => bios.unsupported(vector::VIDEO, regs),
    }
}

/// Function 1Bh: 64 bytes of the present state.
fn describe(bios: &mut Bios, mode: &Mode, regs: &mut Regs) {
    let colors: u16 = match mode.layout {
        Layout::Cga(bits) => 1 << bits,
        Layout::Text | Layout::Planar => 16,
        Layout::Packed => 256,
    };
    let (rows, height) = (bios.read::<u8>(bda::LAST_ROW).wrapping_add(1), bios.read(bda::CHARACTER_HEIGHT));
    let lines = [200, 350, 400, 480]
        .iter()
        .position(|&lines| lines == u16::from(mode.rows) * u16::from(mode.font.height));
    let mut table = u32::from(rom::VIDEO_ABILITIES).to_le_bytes().to_vec();
    table.extend(bios.read_bytes(bda::VIDEO_MODE, 30));
    table.extend([rows, height, 0, VGA_COLOR as u8, 0]);
    table.extend(colors.to_le_bytes());
    table.extend([
        if mode.layout == Layout::Text { 8 } else { 1 },
        lines.unwrap_or(0) as u8,
        0,
        0,
        0x31,
        0,
        0,
        0,
        3,
    ]);
    table.resize(64, 0);
    bios.write_bytes(linear(regs.es, regs.di), &table);
    regs.set_al(0x1B);
}

fn alternate(bios: &mut Bios, regs: &mut Regs) {
    match regs.bl() {
        // Colour, 256K, and the EGA's switch settings for an enhanced display.
        0x10 => (regs.bx, regs.cx) = (0x0003, 0x0009),
        0x30 => {
            mode_set::choose_text_lines(bios, regs.al());
            regs.set_al(0x12);
        }
        // Loading the default palette, the CPU's access, cursor stretching and no grey summing are always so.
        0x31 | 0x32 | 0x34 if regs.al() == 0 => regs.set_al(0x12),
        0x33 if regs.al() == 1 => regs.set_al(0x12),
        0x36 => {
            let clocking =
                bios.read_register(port::SEQUENCER_INDEX, sequencer::CLOCKING_MODE) & !sequencer::SCREEN_OFF;
            let off = if regs.al() == 0 { 0 } else { sequencer::SCREEN_OFF };
            bios.write_register(port::SEQUENCER_INDEX, sequencer::CLOCKING_MODE, clocking | off);
            regs.set_al(0x12);
        }
        _ => bios.unsupported(vector::VIDEO, regs),
    }
}

fn write_string(bios: &mut Bios, screen: &Screen, regs: &Regs) {
    let (moves_cursor, has_attributes) = (regs.al() & 1 != 0, regs.al() & 2 != 0);
    let cursor: Cell = screen.cursor(bios);
    screen.move_cursor(bios, regs.dx.into());
    let stride = 1 + usize::from(has_attributes);
    let string = bios.read_bytes(linear(regs.es, regs.bp), stride * usize::from(regs.cx));
    for item in string.chunks(stride) {
        screen.teletype(bios, item[0], item.get(1).copied().unwrap_or(regs.bl()), true);
    }
    if !moves_cursor {
        screen.move_cursor(bios, cursor);
    }
}
