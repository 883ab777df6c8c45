//! How the DAC's 256 entries are shared out. The 3D scene has all those that are not named here.

use std::ops::Range;

pub const BLACK: u8 = 0;
pub const NAVY: u8 = 1;
pub const DARK_GREEN: u8 = 2;
pub const MID_GREEN: u8 = 3;
pub const GREEN: u8 = 4;
pub const CYAN: u8 = 5;
pub const RED: u8 = 6;
pub const YELLOW: u8 = 7;
const NAMED: [[u8; 3]; 8] =
    [[0, 0, 0], [4, 7, 16], [1, 9, 4], [6, 28, 12], [20, 63, 24], [28, 52, 63], [63, 14, 10], [63, 56, 12]];

/// Ramps, from dark to bright.
pub const GREYS: Range<u8> = 8..24;
pub const FIRE: Range<u8> = 24..40;
pub const PORTRAIT: Range<u8> = 40..72;
/// From the haze's colour to white. Like the scene's entries, these change with the time of day.
pub const CLOUD: Range<u8> = 72..80;
pub const RESERVED: u8 = CLOUD.end;
pub const WHITE: u8 = grey(15);

pub const fn grey(step: u8) -> u8 {
    GREYS.start + step
}

/// The entry at a place from 0 to 1 along a ramp.
pub fn along(ramp: Range<u8>, place: f64) -> u8 {
    ramp.start + ((place * ramp.len() as f64) as u8).min(ramp.len() as u8 - 1)
}

fn ramp(entries: Range<u8>, stops: &[[u8; 3]]) -> impl Iterator<Item = [u8; 3]> {
    let last = entries.len() - 1;
    (0..=last).map(move |step| {
        let (stop, part) = (step * (stops.len() - 1) / last, step * (stops.len() - 1) % last);
        let [from, to] = [stop, (stop + 1).min(stops.len() - 1)].map(|stop| stops[stop].map(usize::from));
        [0, 1, 2].map(|gun| ((from[gun] * (last - part) + to[gun] * part) / last) as u8)
    })
}

pub fn palette(portrait: &[[u8; 3]], scene: &[[u8; 3]]) -> Vec<[u8; 3]> {
    let mut colors = NAMED.to_vec();
    colors.extend(ramp(GREYS, &[[3, 3, 4], [29, 31, 35], [63, 63, 63]]));
    colors.extend(ramp(FIRE, &[[14, 4, 3], [44, 9, 2], [62, 28, 3], [63, 52, 12], [63, 63, 52]]));
    colors.extend(portrait);
    colors.resize(PORTRAIT.end.into(), [0; 3]);
    colors.extend(ramp(CLOUD, &[[40, 46, 54], [50, 54, 58], [63, 63, 63]]));
    colors.extend(scene);
    colors.resize(256, [0; 3]);
    colors
}

/// The palette in some light, and faded to a brightness from 0 to 1. Instruments and fire give their own light.
pub fn lit(colors: &[[u8; 3]], light: [f32; 3], brightness: f32) -> Vec<[u8; 3]> {
    let lit = |(entry, color): (usize, &[u8; 3])| {
        let light = if entry < CLOUD.start.into() { [1.0; 3] } else { light };
        [0, 1, 2].map(|gun| (f32::from(color[gun]) * light[gun] * brightness).round().min(63.0) as u8)
    };
    colors.iter().enumerate().map(lit).collect()
}

pub fn smoked_glass(colors: &[[u8; 3]]) -> [u8; 256] {
    std::array::from_fn(|entry| {
        let error = |&other: &u8| -> i32 {
            let wanted = |gun: usize| i32::from(colors[entry][gun]) / 4 + 2 * gun as i32;
            (0..3).map(|gun| (wanted(gun) - i32::from(colors[usize::from(other)][gun])).pow(2)).sum()
        };
        (0..=255).filter(|other| !PORTRAIT.contains(other)).min_by_key(error).unwrap_or(BLACK)
    })
}
