//! Reading the screen as text.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::bios::rom::{FONT_8, FONTS};
use crate::cp437;
use crate::hardware::vga::{Frame, Vga};

/// The first code that has each shape. The three fonts cannot clash, as their shapes differ in length.
static CODES: LazyLock<HashMap<&[u8], u8>> = LazyLock::new(|| {
    FONTS.iter().flat_map(|font| font.glyphs.chunks(font.height.into()).zip(0..=u8::MAX).rev()).collect()
});

/// The text, kept for as long as nothing is written to the card.
#[derive(Default)]
pub struct ScreenText {
    read_at: Option<(u64, u8)>,
    text: String,
}

impl ScreenText {
    pub fn read(&mut self, vga: &Vga, character_height: u8) -> &str {
        let state = (vga.writes, character_height);
        if self.read_at.replace(state) != Some(state) {
            let rows = vga.text().unwrap_or_else(|| recognise(&vga.still(), character_height));
            let line = |row: &Vec<u8>| row.iter().map(|&code| cp437::to_char(code)).collect::<String>();
            self.text = rows.iter().map(|row| format!("{}\n", line(row).trim_end())).collect();
        }
        self.text.trim_end()
    }
}

/// Finds the BIOS's glyphs in a picture, in any one colour on any other.
fn recognise(frame: &Frame, character_height: u8) -> Vec<Vec<u8>> {
    let font = FONTS.into_iter().find(|font| font.height == character_height).unwrap_or(&FONT_8);
    let ((width, height), glyph_height) = (frame.size(), usize::from(font.height));
    let character = |left: usize, top: usize| {
        // The bottom right dot is paper in nearly every glyph, and the rest are tried the other way round.
        let paper = frame.index(left + 7, top + glyph_height - 1);
        let mut rows = [0; 16];
        for (y, row) in (top..top + glyph_height).zip(&mut rows) {
            *row = (left..left + 8).fold(0, |row, x| row << 1 | u8::from(frame.index(x, y) != paper));
        }
        [rows, rows.map(|row| !row)].iter().find_map(|shape| CODES.get(&shape[..glyph_height]).copied())
    };
    let row = |row| {
        (0..width / 8).map(|column| character(8 * column, row * glyph_height).unwrap_or(b' ')).collect()
    };
    (0..height / glyph_height).map(row).collect()
}
