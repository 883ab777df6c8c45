//! INT 10h: the video services.

mod colors;
mod default_colors;
mod fonts;
mod mode_set;
mod modes;
mod pixels;
mod text;

use super::regs::{Regs, word};
use super::{Bios, bda, vector};
use crate::hardware::bus::linear;
use crate::hardware::port;
use crate::hardware::vga::sequencer;
use modes::Mode;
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
        _ => bios.unsupported(vector::VIDEO, regs),
    }
}

fn alternate(bios: &mut Bios, regs: &mut Regs) {
    match regs.bl() {
        // Colour, 256K, and the EGA's switch settings for an enhanced display.
        0x10 => (regs.bx, regs.cx) = (0x0003, 0x0009),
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
