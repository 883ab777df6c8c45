//! The palette: ramps of eight shades, after the sixteen colours that the BIOS loads.

use mode13::guest::Pc;
use mode13::kit::video;

/// Every sprite's edge. Index 0 is not drawn, so this is a black of its own.
pub const EDGE: u8 = 16;
pub const WHITE: u8 = 15;

/// Shades of one colour, darkest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ramp {
    Grass,
    Leaf,
    Sand,
    Wood,
    Stone,
    Red,
    Blue,
    Gold,
    Violet,
    Skin,
    Deep,
    Shallow,
    Surf,
}

const FIRST: u8 = 24;
const SHADES: u8 = 8;
/// Each ramp's darkest and lightest shade.
const ENDS: [[[u8; 3]; 2]; 13] = [
    [[8, 24, 13], [32, 51, 19]],
    [[2, 13, 11], [27, 46, 14]],
    [[38, 29, 18], [62, 57, 39]],
    [[13, 7, 5], [44, 29, 14]],
    [[12, 13, 19], [58, 59, 61]],
    [[22, 2, 8], [63, 24, 18]],
    [[5, 8, 28], [24, 44, 63]],
    [[36, 16, 2], [63, 62, 24]],
    [[18, 6, 28], [58, 36, 63]],
    [[40, 20, 14], [63, 52, 40]],
    [[5, 19, 41], [10, 28, 49]],
    [[10, 33, 51], [20, 44, 56]],
    [[18, 45, 56], [60, 63, 63]],
];

impl Ramp {
    pub const fn shade(self, shade: u8) -> u8 {
        FIRST + SHADES * self as u8 + if shade < SHADES { shade } else { SHADES - 1 }
    }

    /// The shade for a brightness from 0 to 1.
    pub fn lit(self, brightness: f32) -> u8 {
        self.shade((brightness * f32::from(SHADES)) as u8)
    }
}

pub fn is_water(color: u8) -> bool {
    color >= Ramp::Deep.shade(0)
}

fn blend([dark, light]: [[u8; 3]; 2], shade: u8) -> [u8; 3] {
    let mix = |dark: u8, light: u8| dark + (u16::from(light - dark) * u16::from(shade) / 7) as u8;
    [0, 1, 2].map(|channel| mix(dark[channel], light[channel]))
}

pub fn load(pc: &mut Pc) {
    let ramps = ENDS.iter().flat_map(|&ends| (0..SHADES).map(move |shade| blend(ends, shade)));
    video::set_colors(pc, EDGE, &[[2, 2, 5]]);
    video::set_colors(pc, FIRST, &ramps.collect::<Vec<_>>());
}

/// Rolls a crest through the water's ramps, which moves all of the sea without drawing a pixel.
pub fn ripple(pc: &mut Pc, pose: u32) {
    const WAVE: [u8; SHADES as usize] = [7, 4, 2, 1, 0, 0, 1, 3];
    let wave = |shade: usize| WAVE[(shade + WAVE.len() - pose as usize / 2 % WAVE.len()) % WAVE.len()];
    let water = ENDS[Ramp::Deep as usize..].iter();
    let colors = water.flat_map(|&ends| (0..WAVE.len()).map(move |shade| blend(ends, wave(shade))));
    video::set_colors(pc, Ramp::Deep.shade(0), &colors.collect::<Vec<_>>());
}
