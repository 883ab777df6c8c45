//! Text over the picture, in the PC's own font.

use crate::bios::rom::FONT_16;
use crate::cp437;
use crate::host::capture::scaler::Size;

const CELL: Size = (8, 16);
const INK: u32 = 0xFF_FFFF;

/// Draws lines of text on a dark panel in the top left corner.
pub fn draw(canvas: &mut [u32], size: Size, text: &str) {
    let Some(columns) = text.lines().map(|line| line.chars().count()).max() else { return };
    let lines: Vec<Vec<u8>> = text
        .lines()
        .map(|line| line.chars().map(|c| cp437::from_char(c).unwrap_or(b'?')).collect())
        .collect();
    let zoom = (size.1 / 360).max(1);
    let margin = CELL.0;
    let panel = (columns * CELL.0 + 2 * margin, lines.len() * CELL.1 + 2 * margin);
    let is_ink = |x: usize, y: usize| {
        let (x, y) = (x.checked_sub(margin)?, y.checked_sub(margin)?);
        let code = lines.get(y / CELL.1)?.get(x / CELL.0)?;
        Some(FONT_16.glyphs[usize::from(*code) * CELL.1 + y % CELL.1] << (x % CELL.0) & 0x80 != 0)
    };
    for (y, row) in canvas.chunks_mut(size.0).take(panel.1 * zoom).enumerate() {
        for (x, pixel) in row.iter_mut().take(panel.0 * zoom).enumerate() {
            *pixel = if is_ink(x / zoom, y / zoom) == Some(true) { INK } else { *pixel >> 3 & 0x1F_1F1F };
        }
    }
}
