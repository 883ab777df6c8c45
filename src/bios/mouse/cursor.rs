//! The mouse's cursor: a changed character in a text mode, and 16 by 16 pixels in a graphics mode.

use super::{POSITION, pair, set_pair};
use crate::bios::Bios;
use crate::bios::video::Display;

/// A word: how many more calls have hidden it than shown it.
const HIDDEN: u32 = 0x560;
/// A word: whether it is on the screen.
const DRAWN: u32 = 0x562;
/// The pixel or the character at its top left, while it is.
const CORNER: u32 = 0x564;
pub const HOT_SPOT: u32 = 0x568;
/// A character and its attribute are ANDed with the first word and XORed with the second.
pub const TEXT_MASKS: u32 = 0x56C;
/// The same for pixels: sixteen rows of each.
pub const MASKS: u32 = 0x570;
/// What it covers.
const COVERED: u32 = 0x5B0;
const SIDE: u16 = 16;
const WHITE: u8 = 15;

/// A row of the arrow with its outline. The inside is what that leaves when it is thinned by a pixel.
fn arrow(row: u16) -> u16 {
    match row {
        0..=9 => !(0x3FFF >> row),
        10 => 0xFE00,
        11 => 0xEF00,
        12 => 0xCF00,
        13 | 14 => 0x0780,
        15 => 0x0300,
        _ => 0,
    }
}

pub fn reset(bios: &mut Bios) {
    erase(bios);
    bios.write(HIDDEN, 1u16);
    set_pair(bios, HOT_SPOT, [0, 0]);
    set_pair(bios, TEXT_MASKS, [0x77FF, 0x7700]);
    for row in 0..SIDE {
        let (above, own, below) = (arrow(row.wrapping_sub(1)), arrow(row), arrow(row + 1));
        bios.write(MASKS + 2 * u32::from(row), !own);
        bios.write(MASKS + 2 * u32::from(SIDE + row), own & own << 1 & own >> 1 & above & below);
    }
}

/// A new video mode has wiped the cursor out, and hides it.
pub fn forget(bios: &mut Bios) {
    set_pair(bios, HIDDEN, [1, 0]);
}

pub fn is_shown(bios: &mut Bios) -> bool {
    bios.read::<u16>(HIDDEN) == 0
}

pub fn show(bios: &mut Bios, shown: bool) {
    let hidden: u16 = bios.read(HIDDEN);
    bios.write(HIDDEN, if shown { hidden.saturating_sub(1) } else { hidden.saturating_add(1) });
}

/// Each pixel that the cursor covers on the screen: where it is, and its column and row in the cursor.
fn pixels(display: &Display, [left, top]: [u16; 2]) -> impl Iterator<Item = ([u32; 2], u16, u16)> + use<> {
    let [width, height] = display.size();
    (0..SIDE * SIDE)
        .map(move |place| (place % SIDE, place / SIDE))
        .map(move |(column, row)| {
            ([left.wrapping_add(column).into(), top.wrapping_add(row).into()], column, row)
        })
        .filter(move |&([x, y], ..): &([u32; 2], _, _)| x < width && y < height)
}

pub fn erase(bios: &mut Bios) {
    let Some(display) = (bios.read::<u16>(DRAWN) != 0).then(|| Display::new(bios)).flatten() else { return };
    let corner = pair(bios, CORNER);
    bios.write(DRAWN, 0u16);
    if let Some(cell) = display.cell(corner) {
        let covered: u16 = bios.read(COVERED);
        return bios.write(cell, covered);
    }
    for ([x, y], column, row) in pixels(&display, corner) {
        let covered = bios.read(COVERED + u32::from(row * SIDE + column));
        display.pixels().set(bios, x, y, covered);
    }
}

/// Brings the screen up to date with where the cursor is, and whether it is shown.
pub fn update(bios: &mut Bios) {
    let Some(display) = is_shown(bios).then(|| Display::new(bios)).flatten() else { return erase(bios) };
    let ([x, y], [hot_x, hot_y]) = (pair(bios, POSITION), pair(bios, HOT_SPOT));
    let x = x / (640 / display.size()[0].clamp(1, 640)) as u16;
    let corner =
        if display.is_text() { [x / 8, y / 8] } else { [x.wrapping_sub(hot_x), y.wrapping_sub(hot_y)] };
    if bios.read::<u16>(DRAWN) != 0 && pair(bios, CORNER) == corner {
        return;
    }
    erase(bios);
    set_pair(bios, CORNER, corner);
    bios.write(DRAWN, 1u16);
    if let Some(cell) = display.cell(corner) {
        let (covered, [keep, flip]) = (bios.read::<u16>(cell), pair(bios, TEXT_MASKS));
        bios.write(COVERED, covered);
        return bios.write(cell, covered & keep ^ flip);
    }
    for ([x, y], column, row) in pixels(&display, corner) {
        let covered = display.pixels().get(bios, x, y);
        bios.write(COVERED + u32::from(row * SIDE + column), covered);
        let [keeps, flips] =
            [row, SIDE + row].map(|row| bios.read::<u16>(MASKS + 2 * u32::from(row)) << column >> 15 != 0);
        display.pixels().set(bios, x, y, if keeps { covered } else { 0 } ^ if flips { WHITE } else { 0 });
    }
}
