//! Characters, the cursor and scrolling, in text and graphics modes alike.

use super::modes::{Layout, Mode};
use super::pixels::Pixels;
use crate::bios::regs::word;
use crate::bios::{Bios, bda, vector};
use crate::hardware::event::EventKind;
use crate::hardware::port;
use crate::hardware::vga::crtc;

/// Scan lines 6 and 7 of the CGA's eight.
pub const UNDERLINE_CURSOR: u16 = 0x0607;
const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    row: u8,
    column: u8,
}

impl From<u16> for Cell {
    fn from(register: u16) -> Cell {
        let [row, column] = register.to_be_bytes();
        Cell { row, column }
    }
}

impl From<Cell> for u16 {
    fn from(cell: Cell) -> u16 {
        word(cell.row, cell.column)
    }
}

/// Programs give shapes for the CGA's eight-line cell, and the BIOS stretches them to the real one.
pub fn set_cursor_shape(bios: &mut Bios, shape: u16) {
    bios.write(bda::CURSOR_SHAPE, shape);
    let height = bios.read::<u8>(bda::CHARACTER_HEIGHT).min(32);
    let [first, last] = match shape.to_be_bytes() {
        lines if height <= 8 => lines,
        [first @ 6..=7, 7] => [first + height - 9, height - 2],
        [first @ ..8, last @ ..8] => [first * height / 8, (last * height + (height - 1)) / 8],
        lines => lines,
    };
    bios.write_register(port::CRTC_INDEX, crtc::CURSOR_START, first);
    bios.write_register(port::CRTC_INDEX, crtc::CURSOR_END, last);
}

fn write_crtc_pair(bios: &mut Bios, high_register: usize, value: u32) {
    bios.write_register(port::CRTC_INDEX, high_register, (value >> 8) as u8);
    bios.write_register(port::CRTC_INDEX, high_register + 1, value as u8);
}

/// One video page, with the shape that the data area gives it.
pub struct Screen {
    mode: &'static Mode,
    page: u8,
    start: u32,
    last: Cell,
    character_height: u32,
}

impl Screen {
    pub fn new(bios: &mut Bios, mode: &'static Mode, page: u8) -> Screen {
        // Programs leave BH at anything in the modes that have only one page.
        let single = matches!(mode.layout, Layout::Cga(_)) || mode.page_size > 0x8000;
        let page = if single { 0 } else { page & 7 };
        Screen {
            mode,
            page,
            start: u32::from(page) * u32::from(bios.read::<u16>(bda::PAGE_SIZE)),
            last: Cell {
                row: bios.read(bda::LAST_ROW),
                column: bios.read::<u8>(bda::COLUMNS).wrapping_sub(1),
            },
            character_height: bios.read::<u8>(bda::CHARACTER_HEIGHT).clamp(1, 32).into(),
        }
    }

    pub fn pixels(&self) -> Pixels {
        Pixels { mode: self.mode, start: self.start }
    }

    fn is_text(&self) -> bool {
        self.mode.layout == Layout::Text
    }

    fn columns(&self) -> u32 {
        u32::from(self.last.column) + 1
    }

    /// Characters from the start of video memory.
    fn place(&self, cell: Cell) -> u32 {
        self.start / 2 + u32::from(cell.row) * self.columns() + u32::from(cell.column)
    }

    fn address(&self, cell: Cell) -> u32 {
        self.mode.base() + 2 * self.place(cell)
    }

    pub fn show(&self, bios: &mut Bios) {
        bios.write(bda::ACTIVE_PAGE, self.page);
        bios.write(bda::PAGE_START, self.start as u16);
        write_crtc_pair(bios, crtc::START_ADDRESS_HIGH, self.start >> u8::from(self.is_text()));
        let cursor = self.cursor(bios);
        self.move_cursor(bios, cursor);
    }

    pub fn cursor(&self, bios: &mut Bios) -> Cell {
        bios.read::<u16>(bda::CURSORS + 2 * u32::from(self.page)).into()
    }

    pub fn move_cursor(&self, bios: &mut Bios, cell: Cell) {
        bios.write(bda::CURSORS + 2 * u32::from(self.page), u16::from(cell));
        if self.is_text() && bios.read::<u8>(bda::ACTIVE_PAGE) == self.page {
            write_crtc_pair(bios, crtc::CURSOR_LOCATION_HIGH, self.place(cell));
        }
    }

    /// The scan lines of a row of text.
    fn lines(&self, row: u8) -> std::ops::Range<u32> {
        u32::from(row) * self.character_height..(u32::from(row) + 1) * self.character_height
    }

    fn glyph(&self, bios: &mut Bios, code: u8) -> Vec<u8> {
        let upper = matches!(self.mode.layout, Layout::Cga(_)) && code >= 0x80;
        let (font, code) =
            if upper { (vector::UPPER_FONT, code - 0x80) } else { (vector::GRAPHICS_FONT, code) };
        let address = bios.vector(font).linear() + u32::from(code) * self.character_height;
        bios.read_bytes(address, self.character_height as usize)
    }

    /// A text mode keeps the cell's attribute unless `recolor`; a graphics mode always uses `color`.
    fn put(&self, bios: &mut Bios, cell: Cell, code: u8, color: u8, recolor: bool) {
        match (self.is_text(), recolor) {
            (true, true) => bios.write(self.address(cell), word(color, code)),
            (true, false) => bios.write(self.address(cell), code),
            (false, _) => {
                let pixels = self.pixels();
                for (y, row) in self.lines(cell.row).zip(self.glyph(bios, code)) {
                    if !pixels.combines(color) {
                        pixels.paint(bios, cell.column.into(), y, !row, 0);
                    }
                    pixels.paint(bios, cell.column.into(), y, row, color);
                }
            }
        }
    }

    pub fn repeat_character(&self, bios: &mut Bios, code: u8, color: u8, recolor: bool, count: u16) {
        /// A screen of 80x60.
        const MOST_REPEATS: u16 = 4800;
        let cursor = self.cursor(bios);
        // In graphics IBM promises only the cursor's row, and each character is hundreds of accesses.
        let count = if self.is_text() { count } else { count.min(MOST_REPEATS) };
        for place in (u32::from(cursor.column)..).take(count.into()) {
            let Ok(row) = u8::try_from(u32::from(cursor.row) + place / self.columns()) else { break };
            self.put(bios, Cell { row, column: (place % self.columns()) as u8 }, code, color, recolor);
        }
    }

    /// The attribute and character at the cursor. A graphics mode has only the shape to go by.
    pub fn read_character(&self, bios: &mut Bios) -> u16 {
        let cell = self.cursor(bios);
        if self.is_text() {
            return bios.read(self.address(cell));
        }
        let (pixels, left) = (self.pixels(), 8 * u32::from(cell.column));
        let row = |y| (left..left + 8).fold(0, |row, x| row << 1 | u8::from(pixels.get(bios, x, y) != 0));
        let shape: Vec<u8> = self.lines(cell.row).map(row).collect();
        (0..=u8::MAX).find(|&code| self.glyph(bios, code) == shape).unwrap_or(0).into()
    }

    pub fn teletype(&self, bios: &mut Bios, code: u8, color: u8, recolor: bool) {
        bios.bus.log(EventKind::Printed(code));
        let mut cell = self.cursor(bios);
        match code {
            BELL => {}
            BACKSPACE => cell.column = cell.column.saturating_sub(1),
            b'\r' => cell.column = 0,
            b'\n' => self.feed_line(bios, &mut cell),
            _ => {
                self.put(bios, cell, code, color, recolor);
                cell.column = if cell.column < self.last.column { cell.column + 1 } else { 0 };
                if cell.column == 0 {
                    self.feed_line(bios, &mut cell);
                }
            }
        }
        self.move_cursor(bios, cell);
    }

    fn feed_line(&self, bios: &mut Bios, cell: &mut Cell) {
        if cell.row < self.last.row {
            cell.row += 1;
        } else {
            let fill = if self.is_text() { bios.read(self.address(*cell) + 1) } else { 0 };
            self.scroll(bios, Cell { row: 0, column: 0 }, self.last, 1, fill);
        }
    }

    /// Moves a window up by `rows`, or down if negative. Zero clears it.
    pub fn scroll(&self, bios: &mut Bios, first: Cell, last: Cell, rows: i32, fill: u8) {
        let window = first.row..=last.row.min(self.last.row);
        let width = (first.column..=last.column.min(self.last.column)).len();
        let mut order: Vec<u8> = window.clone().collect();
        if rows < 0 {
            order.reverse();
        }
        for row in order {
            let from =
                u8::try_from(i32::from(row) + rows).ok().filter(|from| rows != 0 && window.contains(from));
            if self.is_text() {
                let cells = match from {
                    Some(row) => bios.read_bytes(self.address(Cell { row, ..first }), 2 * width),
                    None => [b' ', fill].repeat(width),
                };
                bios.write_bytes(self.address(Cell { row, ..first }), &cells);
            } else {
                for (offset, y) in (0..).zip(self.lines(row)) {
                    let from = from.map(|row| self.lines(row).start + offset);
                    self.pixels().replace(bios, first.column.into(), width as u32, y, from, fill);
                }
            }
        }
    }
}
