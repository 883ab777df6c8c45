//! A scene's 256 colours, and the tables that make shading and fog a look-up.
//!
//! Materials and texels name one of up to 256 *inks*. The shade table takes an ink and an amount of
//! light to a DAC entry, and the fog table takes that entry and an amount of fog to another.

use glam::Vec3;

use crate::kit::graphics::HEIGHT;
use crate::kit::quantize::{choose, levels, nearest, to_dac};

pub const SHADES: usize = 64;
/// The shade that is the ink itself. Those above it go on towards white, for highlights.
pub const FULL_SHADE: usize = 47;
pub const FOG_LEVELS: usize = 32;

/// Four entries that, side by side, look like one colour, and then the single one that is nearest.
pub type Mixture = [u8; 5];
pub const UNDITHERED: usize = 4;

/// Which of a mixture's entries go in a row's even and odd columns.
#[inline(always)]
pub fn pattern(dither: bool, row: usize) -> [usize; 2] {
    const DITHER: [[usize; 2]; 2] = [[0, 2], [3, 1]];
    if dither { DITHER[row % 2] } else { [UNDITHERED; 2] }
}

/// What is behind everything: a blend from the top of the screen to the middle and on to the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backdrop {
    /// Red, green and blue at the top.
    pub sky: [u8; 3],
    /// In the middle. This is the fog's colour too.
    pub horizon: [u8; 3],
    /// At the bottom.
    pub ground: [u8; 3],
}

impl Backdrop {
    /// Nothing at all.
    pub const BLACK: Backdrop = Backdrop { sky: [0; 3], horizon: [0; 3], ground: [0; 3] };

    fn at(&self, row: i32) -> Vec3 {
        let (edge, away) = (
            if row < HEIGHT / 2 { self.sky } else { self.ground },
            (2 * row - HEIGHT).abs() as f32 / HEIGHT as f32,
        );
        levels(self.horizon).lerp(levels(edge), away * (2.0 - away).min(0.5 + away))
    }
}

fn lit(ink: Vec3, shade: usize) -> Vec3 {
    match shade.checked_sub(FULL_SHADE) {
        Some(beyond) => ink.lerp(Vec3::splat(255.0), 0.85 * beyond as f32 / (SHADES - 1 - FULL_SHADE) as f32),
        None => ink * (shade as f32 / FULL_SHADE as f32),
    }
}

pub struct Palette {
    /// The entries before this are the program's own.
    pub first: u8,
    /// From there on, in the DAC's six bits.
    pub dac: Vec<[u8; 3]>,
    pub shades: Vec<[Mixture; SHADES]>,
    pub fog: Vec<[Mixture; FOG_LEVELS]>,
    /// The backdrop, from the top of the screen to the bottom.
    pub backdrop: Vec<Mixture>,
}

impl Palette {
    /// Each ink comes with its share of the scene's surface.
    pub fn fit(inks: &[(Vec3, f32)], backdrop: Backdrop, first: u8) -> Palette {
        let haze = levels(backdrop.horizon);
        let total: f32 = inks.iter().map(|(_, share)| share.sqrt()).sum();
        let mut samples: Vec<(Vec3, f32)> = (0..HEIGHT).map(|row| (backdrop.at(row), 0.03)).collect();
        for &(ink, share) in inks {
            let weight = share.sqrt() / total;
            let shades = (0..SHADES).step_by(if inks.len() > 32 { 3 } else { 1 });
            samples.extend(
                shades.map(|shade| (lit(ink, shade), if shade > FULL_SHADE { 0.3 * weight } else { weight })),
            );
            samples
                .extend((1..6u8).map(|step| (lit(ink, 36).lerp(haze, f32::from(step) / 6.0), 0.5 * weight)));
        }
        let chosen = choose(&samples, 256 - usize::from(first));
        let dac: Vec<[u8; 3]> = chosen.into_iter().map(to_dac).collect();
        let colors: Vec<Vec3> = dac.iter().map(|&color| levels(color) * (255.0 / 63.0)).collect();
        let mixture = |wanted| mixture(&colors, wanted).map(|place| first + place);

        let fogged = |entry: usize| {
            let color = entry.checked_sub(first.into()).and_then(|place| colors.get(place));
            std::array::from_fn(|level| {
                color.map_or([entry as u8; 5], |color| {
                    mixture(color.lerp(haze, level as f32 / (FOG_LEVELS - 1) as f32))
                })
            })
        };
        Palette {
            shades: inks
                .iter()
                .map(|&(ink, _)| std::array::from_fn(|shade| mixture(lit(ink, shade))))
                .collect(),
            fog: (0..256).map(fogged).collect(),
            backdrop: (0..HEIGHT).map(|row| mixture(backdrop.at(row))).collect(),
            first,
            dac,
        }
    }
}

/// Each entry makes up for most of what those before it have missed by.
fn mixture(colors: &[Vec3], wanted: Vec3) -> Mixture {
    let mut missed = Vec3::ZERO;
    let mut places = [(); 4].map(|()| {
        let place = nearest(colors, wanted + 0.75 * missed);
        missed += wanted - colors[place];
        place
    });
    let closest = places[0];
    places.sort_by(|&a, &b| colors[a].element_sum().total_cmp(&colors[b].element_sum()));
    [places[0], places[1], places[2], places[3], closest].map(|place| place as u8)
}
