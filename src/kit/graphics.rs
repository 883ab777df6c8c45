//! Drawing straight onto the screen in mode 13h. Whatever falls outside it is left out.

use crate::guest::Pc;

/// The linear address of the top left pixel.
pub const SCREEN: u32 = 0xA0000;
/// Pixels across.
pub const WIDTH: i32 = 320;
/// Pixels down.
pub const HEIGHT: i32 = 200;

/// Clipping and finding the address.
const PIXEL_CLOCKS: u64 = 12;

fn address(x: i32, y: i32) -> Option<u32> {
    ((0..WIDTH).contains(&x) && (0..HEIGHT).contains(&y)).then(|| SCREEN + (y * WIDTH + x) as u32)
}

/// Sets a pixel.
pub fn set_pixel(pc: &mut Pc, x: i32, y: i32, color: u8) {
    pc.work(PIXEL_CLOCKS);
    if let Some(address) = address(x, y) {
        pc.write(address, color);
    }
}

/// Reads a pixel back. Outside the screen it is 0.
pub fn pixel(pc: &mut Pc, x: i32, y: i32) -> u8 {
    pc.work(PIXEL_CLOCKS);
    address(x, y).map_or(0, |address| pc.read(address))
}

/// The pixels nearest to a line, both ends included.
pub(super) fn points_between(from: (i32, i32), to: (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    let along = |from: i32, to: i32| (i64::from(from), i64::from(to) - i64::from(from));
    let (x, y) = (along(from.0, to.0), along(from.1, to.1));
    let steps = x.1.abs().max(y.1.abs());
    (0..=steps).map(move |step| {
        let nearest =
            |(start, length): (i64, i64)| start + (2 * step * length + steps).div_euclid(2 * steps.max(1));
        (nearest(x) as i32, nearest(y) as i32)
    })
}

/// Draws a line, both ends included.
pub fn line(pc: &mut Pc, from: (i16, i16), to: (i16, i16), color: u8) {
    let [from, to] = [from, to].map(|(x, y)| (x.into(), y.into()));
    points_between(from, to).for_each(|(x, y)| set_pixel(pc, x, y, color));
}

/// Fills a rectangle.
pub fn fill_rectangle(pc: &mut Pc, left: i32, top: i32, width: i32, height: i32, color: u8) {
    let columns = left.max(0)..left.saturating_add(width).min(WIDTH);
    for y in top.max(0)..top.saturating_add(height).min(HEIGHT) {
        pc.work(PIXEL_CLOCKS);
        if let Some(address) = address(columns.start, y) {
            pc.fill(address, columns.len(), color);
        }
    }
}
