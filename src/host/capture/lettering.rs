//! Text in the PC's own font, for the host to draw with.

use super::scaler::Size;
use crate::bios::rom::FONT_16;
use crate::cp437;

pub const CELL: Size = (8, 16);

/// The pixels that lines of text cover, from their top left corner.
pub fn ink(text: &str) -> impl Iterator<Item = Size> {
    let characters =
        text.lines().enumerate().flat_map(|(row, line)| (0..).zip(line.chars()).map(move |it| (row, it)));
    characters.flat_map(|(row, (column, character)): (usize, (usize, char))| {
        let glyph = &FONT_16.glyphs[usize::from(cp437::from_char_lossy(character)) * CELL.1..];
        (0..CELL.1)
            .flat_map(|y| (0..CELL.0).map(move |x| (x, y)))
            .filter(move |&(x, y)| glyph[y] << x & 0x80 != 0)
            .map(move |(x, y)| (column * CELL.0 + x, row * CELL.1 + y))
    })
}
