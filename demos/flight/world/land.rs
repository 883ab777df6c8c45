//! The islands, as heights on a grid. Lengths are in metres, y is up, and the sea is at 0.

use libm::hypot;
use mode13::kit::three_d::glam::{DVec2, DVec3, IVec2};

/// From one height to the next.
pub const CELL: f64 = 160.0;
/// Cells along a side of the map. Beyond it there is only sea.
pub const CELLS: i32 = 64;
/// Cells along a side of a tile, which is drawn or left out as a whole.
pub const TILE: i32 = 4;
pub const SEA_FLOOR: f64 = -40.0;

/// The middle, the radius and the height of each island. Those that overlap make one.
const ISLANDS: [([f64; 2], f64, f64); 9] = [
    ([2900.0, 3000.0], 1900.0, 400.0),
    ([4100.0, 1900.0], 1100.0, 190.0),
    ([7000.0, 2500.0], 1500.0, 300.0),
    ([8100.0, 3900.0], 1400.0, 420.0),
    ([2400.0, 7000.0], 1600.0, 520.0),
    ([3700.0, 8100.0], 1400.0, 330.0),
    ([5200.0, 5000.0], 750.0, 170.0),
    ([1100.0, 5000.0], 550.0, 130.0),
    ([9100.0, 1300.0], 550.0, 140.0),
];
/// The volcano whose crater the last sortie is flown in.
pub const CROWN: [f64; 2] = [7520.0, 7520.0];

/// The square of a grid that a point is in, and where in it.
#[inline(always)]
fn split(at: DVec2) -> (IVec2, DVec2) {
    // A cast rounds towards zero, so it is done well away from there.
    const FAR: i32 = 1 << 20;
    let square = (at + f64::from(FAR)).as_ivec2() - FAR;
    (square, at - square.as_dvec2())
}

/// Smooth noise from 0 to 1, with features about 1 apart. It repeats after `period`, a power of two.
#[inline(always)]
pub fn noise(at: DVec2, period: i32) -> f64 {
    let (square, within) = split(at);
    let lattice = |east: i32, north: i32| {
        let [x, y] = [square.x + east, square.y + north].map(|cell| (cell & (period - 1)) as u32);
        let mixed = (x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA6B)).wrapping_add(0x1313);
        f64::from((mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D) >> 16) / 65_536.0
    };
    let ease = within * within * (3.0 - 2.0 * within);
    let row = |north| lattice(0, north) + (lattice(1, north) - lattice(0, north)) * ease.x;
    row(0) + (row(1) - row(0)) * ease.y
}

fn natural_height(at: DVec2) -> f64 {
    let wave = |length: f64, shift: f64| noise(at / length + shift, 1024);
    let bent = at + 700.0 * (DVec2::new(wave(800.0, 11.0), wave(800.0, 37.0)) - 0.5);
    let ridges = 0.7 * (1.0 - (2.0 * wave(900.0, 5.0) - 1.0).abs()) + 0.3 * wave(330.0, 71.0);
    let island = |&(middle, radius, height): &([f64; 2], f64, f64)| {
        let inland = 1.0 - bent.distance(middle.into()) / radius;
        130.0 * (inland - 0.1).min(0.25) + height * (1.4 * (inland - 0.18)).clamp(0.0, 1.0) * ridges * ridges
    };
    let away = at.distance(CROWN.into());
    let rim = (1.0 - (away - 1150.0).abs() / 520.0).max(0.0);
    let crown =
        (0.07 * (1950.0 - bent.distance(CROWN.into()))).min(45.0) + rim * (60.0 + 330.0 * ridges * ridges);
    ISLANDS.iter().map(island).fold(crown.max(SEA_FLOOR), f64::max)
}

pub struct Land {
    heights: Vec<f64>,
}

impl Land {
    pub fn new() -> Land {
        let natural = |x: i32, z: i32| natural_height(CELL * DVec2::new(x.into(), z.into()));
        // Far tiles are drawn from every other height. With straight edges between those, they meet near ones.
        let halfway =
            |a: f64, b: f64| if a.max(b) > 0.0 { a.max(0.0).midpoint(b.max(0.0)) } else { a.midpoint(b) };
        let height = |x: i32, z: i32| match (x % TILE, z % TILE) {
            _ if x.min(z) == 0 || x.max(z) == CELLS => SEA_FLOOR,
            (0, 1 | 3) => halfway(natural(x, z - 1), natural(x, z + 1)),
            (1 | 3, 0) => halfway(natural(x - 1, z), natural(x + 1, z)),
            _ => natural(x, z),
        };
        Land { heights: (0..=CELLS).flat_map(|z| (0..=CELLS).map(move |x| height(x, z))).collect() }
    }

    /// The height at a corner of the grid, which is negative under water.
    pub fn corner(&self, x: i32, z: i32) -> f64 {
        self.heights[(z.clamp(0, CELLS) * (CELLS + 1) + x.clamp(0, CELLS)) as usize]
    }

    /// Across the two triangles of a cell, as it is drawn.
    #[inline(always)]
    fn between(&self, at: DVec2, lowest: f64) -> f64 {
        let (cell, DVec2 { x: east, y: north }) = split(at * CELL.recip());
        let corner = |dx: i32, dz: i32| self.corner(cell.x + dx, cell.y + dz).max(lowest);
        let (more, less, side) =
            if east > north { (east, north, corner(1, 0)) } else { (north, east, corner(0, 1)) };
        corner(0, 0) * (1.0 - more) + side * (more - less) + corner(1, 1) * less
    }

    /// The height of the ground or the sea floor.
    pub fn bed(&self, at: DVec2) -> f64 {
        self.between(at, SEA_FLOOR)
    }

    /// The height of the ground or the water under a point.
    pub fn under(&self, point: DVec3) -> f64 {
        self.between(DVec2::new(point.x, point.z), 0.0)
    }

    /// How far a point is above that.
    pub fn clearance(&self, point: DVec3) -> f64 {
        point.y - self.under(point)
    }

    /// The nearest corner to build on: dry, and no lower than its neighbours by much.
    pub fn site_near(&self, [east, north]: [f64; 2]) -> DVec3 {
        let corners = (1..CELLS).flat_map(|z| (1..CELLS).map(move |x| (x, z)));
        let trouble = |&(x, z): &(i32, i32)| {
            let around = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dz)| self.corner(x + dx, z + dz));
            let slope = around.iter().map(|height| (height - self.corner(x, z)).abs()).fold(0.0, f64::max);
            hypot(CELL * f64::from(x) - east, CELL * f64::from(z) - north) + 4.0 * slope
        };
        let dry = corners.filter(|&(x, z)| self.corner(x, z) > 8.0);
        let (x, z) = dry.min_by(|a, b| trouble(a).total_cmp(&trouble(b))).unwrap_or_default();
        DVec3::new(CELL * f64::from(x), self.corner(x, z), CELL * f64::from(z))
    }
}
