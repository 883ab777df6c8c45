//! The flat pictures: fire and smoke, the sky's clouds, the logo and the pilot's portrait.

use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::image::Image;
use mode13::kit::three_d::glam::DVec2;

use super::colors::{CLOUD, FIRE, GREYS, NAVY, PORTRAIT, along, grey};
use crate::demos::flight::world::land::noise;
use crate::demos::flight::world::shots::Look;

/// A sprite's picture changes this often, though it moves on every frame.
const PICTURES_A_SECOND: f64 = 12.0;

pub struct Sprites {
    puffs: [Vec<Canvas>; 4],
    flames: Vec<Canvas>,
    pub clouds: [Canvas; 3],
    pub sun: Canvas,
}

/// A round picture. `color` takes how far inside its ragged edge a pixel is, from 0 to 1, and how much it
/// faces the light.
fn blob((width, height): Xy, seed: f64, ragged: f64, color: impl Fn(f64, f64) -> Option<u8>) -> Canvas {
    Canvas::from_fn(width, height, |x, y| {
        let at = 2.0 * (DVec2::new(x.into(), y.into()) + 0.5) / DVec2::new(width.into(), height.into()) - 1.0;
        let billows = |at: DVec2| {
            let at = at * DVec2::new(f64::from(width) / f64::from(height), 1.0) + seed;
            0.65 * noise(at * 2.2, 256) + 0.35 * noise(at * 5.0, 256)
        };
        let inside = 1.0 - at.length() - ragged * billows(at);
        let light = 0.5 - 0.35 * at.y + 1.6 * (billows(at) - billows(at + DVec2::new(0.04, 0.12)));
        color(inside / (1.0 - ragged / 2.0), light).filter(|_| inside > 0.0).unwrap_or(Canvas::CLEAR)
    })
}

/// `age` goes from 0 to 1. Each swells, and then thins from the inside out.
fn puff(look: Look, age: f64) -> Canvas {
    let (size, rim) = (0.45 + 0.55 * age.sqrt(), |inside: f64, size: f64| (inside - (1.0 - size)) / size);
    let solid = blob((32, 32), 20.0 + 0.5 * age, 0.45, |inside, light| {
        let inside = rim(inside, size);
        (inside > 0.0).then(|| match (look, inside + 0.3 * light + 0.45 - 1.25 * age) {
            (Look::Fire, heat @ 0.0..) => along(FIRE, heat),
            (Look::Fire | Look::Smoke, _) => along(GREYS, 0.08 + 0.25 * light + 0.12 * age),
            (Look::Trail | Look::Splash, _) => along(CLOUD, 0.4 + 0.6 * light),
        })
    });
    let thinness = if look == Look::Fire { 3.0 * age - 2.1 } else { 1.5 * age - 0.55 };
    Canvas::from_fn(32, 32, |x, y| {
        let speck = noise(DVec2::new(x.into(), y.into()), 32);
        if speck < thinness { Canvas::CLEAR } else { solid.get((x, y)) }
    })
}

impl Sprites {
    pub fn new() -> Sprites {
        let film = |look: Look| {
            let pictures = (look.seconds() * PICTURES_A_SECOND) as u32;
            (0..pictures).map(|picture| puff(look, f64::from(picture) / f64::from(pictures))).collect()
        };
        let flame = |seed: u8| {
            blob((16, 16), 7.0 * f64::from(seed), 0.3, |inside, _| Some(along(FIRE, 0.45 + inside)))
        };
        let cloud = |seed| {
            blob((96, 28), seed, 0.75, |inside, light| {
                Some(along(CLOUD, light * (0.4 + 3.0 * inside).min(1.1)))
            })
        };
        Sprites {
            puffs: Look::ALL.map(film),
            flames: (0..4).map(flame).collect(),
            clouds: [3.0, 17.0, 41.0].map(cloud),
            sun: blob((24, 24), 0.0, 0.0, |inside, _| {
                Some(if inside > 0.3 { FIRE.end - 1 } else { along(CLOUD, 3.3 * inside) })
            }),
        }
    }

    /// Nothing before it appears or after it has gone.
    pub fn puff(&self, look: Look, age: f64) -> Option<&Canvas> {
        self.puffs[look as usize].get((age * PICTURES_A_SECOND) as usize).filter(|_| age >= 0.0)
    }

    pub fn flame(&self, seconds: f64) -> &Canvas {
        &self.flames[(seconds * PICTURES_A_SECOND) as usize % self.flames.len()]
    }
}

const LETTERS: &str = "
    #######.##......##..######..##...##.########
    #######.##......##.#######..##...##.########
    ##......##......##.##.......##...##....##...
    #####...##......##.##..###..#######....##...
    #####...##......##.##..###..#######....##...
    ##......##......##.##...##..##...##....##...
    ##......######..##.#######..##...##....##...
    ##......######..##..#####...##...##....##...";

/// Slanted letters of sky over fire, with a dark edge.
pub fn logo() -> Canvas {
    let letters = Canvas::from_art(LETTERS, &[('#', 1)]);
    let is_ink = |x: i32, y: i32| {
        letters.get(((x - 13 + y / 3).div_euclid(4), (y - 1).div_euclid(4))) != Canvas::CLEAR
    };
    Canvas::from_fn(194, 37, |x, y| match y {
        _ if !is_ink(x, y) => {
            let around = [(-1, 0), (1, 0), (0, -1), (0, 1), (-2, -2), (-1, -1), (-3, -3)];
            if around.iter().any(|(dx, dy)| is_ink(x + dx, y + dy)) { NAVY } else { Canvas::CLEAR }
        }
        ..17 => grey(15 - y as u8 / 2),
        _ => along(FIRE, f64::from(y - 13) / 22.0),
    })
}

/// The player's own picture, or else a pilot in a helmet.
pub struct Portrait {
    pub large: Canvas,
    pub small: Canvas,
    pub colors: Vec<[u8; 3]>,
}

impl Portrait {
    pub fn new(photograph: Option<&Image>) -> Portrait {
        let helmet = Image::from_fn(128, 144, |x, y| {
            helmet((DVec2::new(x.into(), y.into()) - DVec2::new(64.0, 66.0)) / 64.0)
        });
        // Mode 13h's pixels are a fifth taller than they are wide.
        let (large, colors) = photograph.unwrap_or(&helmet).indexed(72.0 / (1.2 * 68.0), (72, 68), PORTRAIT);
        Portrait { small: Canvas::from_fn(36, 34, |x, y| large.get((2 * x, 2 * y))), large, colors }
    }
}

fn helmet(at: DVec2) -> [u8; 3] {
    let within = |x: f64, y: f64, wide: f64, tall: f64| {
        ((at - DVec2::new(x, y)) / DVec2::new(wide, tall)).length() < 1.0
    };
    let color: [u8; 3] = match () {
        _ if within(-0.22, -0.2, 0.17, 0.05) => [190, 220, 250],
        _ if within(0.0, 0.42, 0.09, 0.09) || within(0.0, 0.9, 0.1, 0.42) => [36, 38, 42],
        _ if within(0.0, 0.36, 0.32, 0.34) => [96, 104, 98],
        _ if within(0.0, -0.08, 0.56, 0.27) => [26, 34, 72],
        _ if within(0.0, 0.14, 0.48, 0.46) => [212, 160, 122],
        _ if within(0.0, -0.08, 0.7, 0.78) && at.x.abs() < 0.11 => [214, 48, 40],
        _ if within(0.0, -0.08, 0.7, 0.78) => [236, 238, 240],
        _ if within(0.0, 1.3, 1.05, 0.66) => [84, 100, 62],
        _ => [58, 98, 160],
    };
    color.map(|level| (f64::from(level) * (0.9 - 0.22 * at.x - 0.08 * at.y)) as u8)
}
