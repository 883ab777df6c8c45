//! Text over the picture.

use crate::host::capture::lettering::{self, CELL};
use crate::host::capture::scaler::Size;

const INK: u32 = 0xFF_FFFF;

/// Draws lines of text on a dark panel in the top left corner.
pub fn draw(canvas: &mut [u32], size: Size, text: &str) {
    let Some(columns) = text.lines().map(|line| line.chars().count()).max() else { return };
    let (zoom, margin) = ((size.1 / 360).max(1), CELL.0);
    let mut change = |(left, top): Size, (width, height): Size, color: fn(u32) -> u32| {
        for row in canvas.chunks_mut(size.0).skip(top * zoom).take(height * zoom) {
            row.iter_mut().skip(left * zoom).take(width * zoom).for_each(|pixel| *pixel = color(*pixel));
        }
    };
    let panel = (columns * CELL.0 + 2 * margin, text.lines().count() * CELL.1 + 2 * margin);
    change((0, 0), panel, |color| color >> 3 & 0x1F_1F1F);
    lettering::ink(text).for_each(|(x, y)| change((margin + x, margin + y), (1, 1), |_| INK));
}
