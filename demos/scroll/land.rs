//! The island: a map of tiles, each of which is painted from the heights at its four corners.

use std::collections::{HashMap, HashSet};

use super::colors::{self, Ramp};

/// A tile's width and height.
pub const TILE: i32 = 16;
/// The map's width and height in tiles.
pub const TILES: i32 = 160;
/// The map's width and height in pixels.
pub const SIZE: i32 = TILES * TILE;

// The heights that a corner can have, above the deep sea's 0 and the shallows' 1.
pub const BEACH: u8 = 2;
pub const MEADOW: u8 = 3;
pub const FOREST: u8 = 4;

const VARIANTS: u32 = 12;

type Tile = [[u8; TILE as usize]; TILE as usize];

pub struct Land {
    tiles: Vec<Tile>,
    map: Vec<usize>,
}

impl Land {
    pub fn new() -> Land {
        let (mut tiles, mut known) = (Vec::new(), HashMap::new());
        let tile_at = |at: i32| {
            let (x, y) = (at % TILES, at / TILES);
            let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| height(x + dx, y + dy));
            let is_flat = corners == [corners[0]; 4];
            let variant = if is_flat { hash(x, y, 1) % VARIANTS } else { 0 };
            *known.entry((corners, variant)).or_insert_with(|| {
                tiles.push(paint(corners, variant));
                tiles.len() - 1
            })
        };
        let map = (0..TILES * TILES).map(tile_at).collect();
        Land { tiles, map }
    }

    /// The pixels from a point to the right edge of its tile. The sea goes on past the map.
    pub fn row(&self, x: i32, y: i32) -> &[u8] {
        let [column, row] = [x, y].map(|pixel| pixel.div_euclid(TILE).clamp(0, TILES - 1));
        let tile = &self.tiles[self.map[(row * TILES + column) as usize]];
        &tile[y.rem_euclid(TILE) as usize][x.rem_euclid(TILE) as usize..]
    }

    pub fn is_dry(&self, x: i32, y: i32) -> bool {
        !colors::is_water(self.row(x, y)[0])
    }
}

/// The height at a tile's top left corner: hills and lakes that sink towards the map's edges.
pub fn height(x: i32, y: i32) -> u8 {
    let octave = |period: i32| noise(x, y, period, TILES * 2, period as u32);
    let from_centre = (((x - TILES / 2).pow(2) + (y - TILES / 2).pow(2)) as f32).sqrt() / (TILES / 2) as f32;
    let hills = 4.4 * octave(13) + 2.2 * octave(6) + 0.6 * octave(3);
    ((hills - 0.1 - 8.0 * libm::powf(from_centre, 6.0)) as u8).min(FOREST)
}

/// The tile corners that can be walked to from one of them.
pub fn reachable_from(start: (i32, i32)) -> HashSet<(i32, i32)> {
    let (mut reached, mut ahead) = (HashSet::new(), vec![start]);
    while let Some((x, y)) = ahead.pop() {
        if height(x, y) >= BEACH && reached.insert((x, y)) {
            ahead.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
        }
    }
    reached
}

pub fn hash(x: i32, y: i32, seed: u32) -> u32 {
    let stir = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9E37_79B1);
    stir(stir(stir(stir(seed) ^ x as u32) ^ y as u32)) >> 8
}

/// From 0 to 1, changing smoothly over `period` and repeating after `repeat`.
pub fn noise(x: i32, y: i32, period: i32, repeat: i32, seed: u32) -> f32 {
    let corner = |(dx, dy): (i32, i32)| {
        let [x, y] = [x / period + dx, y / period + dy].map(|cell| cell % (repeat / period));
        (hash(x, y, seed) % 256) as f32 / 255.0
    };
    let [across, down] = [x, y].map(|at| (at % period) as f32 / period as f32);
    between([(0, 0), (1, 0), (0, 1), (1, 1)].map(corner), across, down)
}

fn between(corners: [f32; 4], across: f32, down: f32) -> f32 {
    let mix = |a: f32, b: f32, part: f32| a + (b - a) * part;
    mix(mix(corners[0], corners[1], across), mix(corners[2], corners[3], across), down)
}

fn paint(corners: [u8; 4], variant: u32) -> Tile {
    let pixel = |x: i32, y: i32| {
        let [across, down] = [x, y].map(|at| (at as f32 + 0.5) / TILE as f32);
        // All tiles share this roughness, so shores meet at their edges.
        let rough = noise(x, y, 4, TILE, 7) - 0.5;
        let height = between(corners.map(f32::from), across, down) + 0.22 * rough;
        let speck = hash(x, y, variant) % 64;
        // A blade of grass is two pixels tall.
        let blade = [y, y + 1].iter().any(|&y| hash(x, y, variant).is_multiple_of(29));
        let glint = hash((x + 3 * y) / 5, y, variant) % 48;
        match height {
            ..0.5 => Ramp::Deep.shade(if glint < 8 { glint } else { 4 } as u8),
            ..1.2 => Ramp::Shallow.shade(if glint < 8 { glint } else { 4 } as u8),
            ..1.55 => Ramp::Surf.lit((height - 1.2) / 0.35),
            ..1.72 => Ramp::Sand.shade(3),
            ..2.42 => Ramp::Sand.shade(if speck < 3 { 4 + speck } else { 6 } as u8),
            ..2.5 => Ramp::Sand.shade(3),
            ..2.6 => Ramp::Grass.shade(3),
            _ if height + speck as f32 / 250.0 < 3.65 => Ramp::Grass.shade(5 + u8::from(blade)),
            _ => Ramp::Grass.shade(3 - u8::from(blade)),
        }
    };
    let mut tile: Tile = std::array::from_fn(|y| std::array::from_fn(|x| pixel(x as i32, y as i32)));
    let petals = [colors::WHITE, Ramp::Red.shade(7), Ramp::Violet.shade(7)];
    if let Some(&petal) = petals.get(variant.wrapping_sub(1) as usize).filter(|_| corners == [MEADOW; 4]) {
        let [x, y] = [2, 3].map(|seed| 1 + hash(variant as i32, 0, seed) as usize % 12);
        (tile[y - 1][x], tile[y][x - 1], tile[y][x + 1], tile[y + 1][x]) = (petal, petal, petal, petal);
        (tile[y][x], tile[y + 2][x]) = (Ramp::Gold.shade(7), Ramp::Grass.shade(2));
    }
    tile
}
