//! The page that is shown, for the mouse driver.

use super::modes::{Layout, Mode};
use super::pixels::Pixels;
use crate::bios::{Bios, bda};

pub struct Display {
    mode: &'static Mode,
    start: u32,
    /// A smaller font gives more of them than the mode began with.
    rows: u32,
}

impl Display {
    pub fn new(bios: &mut Bios) -> Option<Display> {
        let mode = Mode::numbered(bios.read(bda::VIDEO_MODE))?;
        let rows = u32::from(bios.read::<u8>(bda::LAST_ROW)) + 1;
        Some(Display { mode, rows, start: bios.read::<u16>(bda::PAGE_START).into() })
    }

    pub fn is_text(&self) -> bool {
        self.mode.layout == Layout::Text
    }

    /// In pixels, of which a character of a text mode counts as eight by eight.
    pub fn size(&self) -> [u32; 2] {
        let pixels = u32::from(self.mode.font.height) * u32::from(self.mode.rows);
        [8 * u32::from(self.mode.columns), if self.is_text() { 8 * self.rows } else { pixels }]
    }

    /// In a text mode, the address of the character at a column and a row.
    pub fn cell(&self, [column, row]: [u16; 2]) -> Option<u32> {
        let place = u32::from(row) * u32::from(self.mode.columns) + u32::from(column);
        self.is_text().then(|| self.mode.base() + (self.start + 2 * place) % 0x8000)
    }

    pub fn pixels(&self) -> Pixels {
        Pixels { mode: self.mode, start: self.start }
    }
}
