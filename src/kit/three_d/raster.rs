//! Filling triangles and drawing lines in the back buffer.
//!
//! Corners are snapped to 1/32 of a pixel, and coverage is decided in integers at each pixel's centre.
//! A centre exactly on an edge belongs to the triangle below or to the right of it, so triangles that
//! share an edge leave no gap and draw no pixel twice.

use glam::Vec2;
use wide::{f32x4, i32x4};

use super::Fog;
use super::palette::{self, FOG_LEVELS, Palette, SHADES, UNDITHERED};
use super::skin::Level;
use crate::kit::canvas::{Canvas, Xy};

pub const SUBPIXELS: i32 = 32;

/// A place on the screen in subpixels: x in the low half, y in the high.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point(u32);

impl Point {
    /// Behind the eye or beyond the guard band.
    pub const UNSAFE: Point = Point::new(i16::MIN, i16::MIN);

    #[inline(always)]
    pub const fn new(x: i16, y: i16) -> Point {
        Point(x as u16 as u32 | (y as u32) << 16)
    }

    #[inline(always)]
    fn x(self) -> i32 {
        (self.0 as i16).into()
    }

    #[inline(always)]
    fn y(self) -> i32 {
        self.0 as i32 >> 16
    }
}

/// Twice the area, positive if the corners go round anticlockwise on the screen.
#[inline(always)]
pub fn signed_area(a: Point, b: Point, c: Point) -> i32 {
    (b.y() - a.y()).wrapping_mul(c.x() - a.x()).wrapping_sub((b.x() - a.x()).wrapping_mul(c.y() - a.y()))
}

/// The first and last column, and row, whose centres a triangle's box holds.
#[inline(always)]
pub fn extent(a: Point, b: Point, c: Point, (width, height): Xy) -> [(i32, i32); 2] {
    #[inline(always)]
    fn span(a: i32, b: i32, c: i32, size: i32) -> (i32, i32) {
        let shift = SUBPIXELS.ilog2();
        (
            ((a.min(b).min(c) + SUBPIXELS / 2 - 1) >> shift).max(0),
            ((a.max(b).max(c) - SUBPIXELS / 2) >> shift).min(size - 1),
        )
    }
    [span(a.x(), b.x(), c.x(), width), span(a.y(), b.y(), c.y(), height)]
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub point: Point,
    /// One over the distance, which is linear across the screen. Greater is nearer.
    pub nearness: f32,
    pub shade: f32,
    pub uv: Vec2,
}

/// How pixels get their colour.
#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub palette: &'a Palette,
    /// From the largest size that may be used down to one texel.
    pub levels: &'a [Level],
    pub fog: Option<Fog>,
    pub dither: bool,
    pub z_buffer: bool,
}

impl Brush<'_> {
    /// Textures and fog need each pixel's true distance, which costs a division.
    #[inline(always)]
    pub fn needs_distance(&self) -> bool {
        self.levels.len() > 1 || self.fog.is_some()
    }

    /// The size of the texture that has about one texel to a pixel.
    fn level(&self, [a, b, c]: &[Corner; 3], area: i32) -> &Level {
        let full = &self.levels[0];
        let texels = (b.uv - a.uv).perp_dot(c.uv - a.uv).abs() * (full.width * full.height) as f32;
        let crowding = (texels * (SUBPIXELS * SUBPIXELS) as f32 / area as f32) as u32;
        &self.levels[(crowding.max(1).ilog2() as usize / 2).min(self.levels.len() - 1)]
    }

    #[inline(always)]
    fn fog_levels(fog: Fog, distance: f32x4) -> [i32; 4] {
        let thickness = (distance - fog.start) * ((FOG_LEVELS - 1) as f32 / (fog.end - fog.start).max(1e-6));
        thickness
            .fast_max(f32x4::ZERO)
            .fast_min(f32x4::splat((FOG_LEVELS - 1) as f32))
            .fast_round_int()
            .to_array()
    }

    /// The DAC entry for a line.
    pub fn pen(&self, shade: f32) -> u8 {
        let ink = self.levels[self.levels.len() - 1].inks[0];
        self.palette.shades[usize::from(ink)][shade as usize % SHADES][UNDITHERED]
    }
}

/// A back buffer with its z-buffer.
pub struct Target {
    pub canvas: Canvas,
    pub depths: Vec<f32>,
    /// The pixels that triangles have covered since it was cleared, and those of them that were drawn.
    pub covered: u64,
    pub drawn: u64,
}

impl Target {
    pub fn new((width, height): Xy) -> Target {
        Target {
            canvas: Canvas::new(width, height),
            depths: vec![0.0; (width * height) as usize],
            covered: 0,
            drawn: 0,
        }
    }

    pub fn clear_depths(&mut self, far: f32) {
        self.depths.fill(far.recip());
        (self.covered, self.drawn) = (0, 0);
    }

    /// The corners must go round anticlockwise.
    #[inline(always)]
    pub fn fill(&mut self, corners: &[Corner; 3], brush: &Brush) {
        match brush.needs_distance() {
            true => self.fill_as::<true>(corners, brush),
            false => self.fill_as::<false>(corners, brush),
        }
    }

    #[inline(always)]
    fn fill_as<const PERSPECTIVE: bool>(&mut self, corners: &[Corner; 3], brush: &Brush) {
        let [a, b, c] = corners;
        let area = signed_area(a.point, b.point, c.point);
        let [(left, right), (top, bottom)] = extent(a.point, b.point, c.point, self.canvas.size());
        if area <= 0 || left > right || top > bottom {
            return;
        }
        // Four pixels at a time, from a multiple of four so that no group runs off a row.
        let left = left & !3;
        let origin =
            Point::new((left * SUBPIXELS + SUBPIXELS / 2) as i16, (top * SUBPIXELS + SUBPIXELS / 2) as i16);
        let edge = |from: Point, to: Point| {
            let (across, down) = ((to.y() - from.y()) * SUBPIXELS, (from.x() - to.x()) * SUBPIXELS);
            let owns_centres = (across > 0) | (across == 0) & (down > 0);
            let first = signed_area(from, to, origin) - i32::from(!owns_centres);
            (
                i32x4::from([first, first + across, first + 2 * across, first + 3 * across]),
                i32x4::splat(4 * across),
                i32x4::splat(down),
            )
        };
        let (mut edge_a, mut edge_b, mut edge_c) =
            (edge(b.point, c.point), edge(c.point, a.point), edge(a.point, b.point));

        // An edge's value is the weight of the corner opposite it.
        let scale = (area as f32).recip();
        let plane = |a: f32, b: f32, c: f32| (a, (b - a) * scale, (c - a) * scale);
        let (nearness, shade) = (plane(a.nearness, b.nearness, c.nearness), plane(a.shade, b.shade, c.shade));
        let level = if PERSPECTIVE { brush.level(corners, area) } else { &brush.levels[0] };
        let texel_plane = |size: u32, [ta, tb, tc]: [f32; 3]| {
            // Less half a texel, so that rounding to the nearest picks the one that the point is in.
            let texels = |along: f32, corner: &Corner| (along * size as f32 - 0.5) * corner.nearness;
            plane(texels(ta, a), texels(tb, b), texels(tc, c))
        };
        let (u, v) = (
            texel_plane(level.width, [a.uv.x, b.uv.x, c.uv.x]),
            texel_plane(level.height, [a.uv.y, b.uv.y, c.uv.y]),
        );
        let plain = &brush.palette.shades[usize::from(level.inks[0])];

        let (width, mut covered, mut drawn) = (self.canvas.size().0 as usize, 0, 0);
        for y in top as usize..=bottom as usize {
            let pattern = palette::pattern(brush.dither, y);
            let row = y * width + left as usize..y * width + (right as usize | 3) + 1;
            let groups = self.canvas.pixels_mut()[row.clone()]
                .as_chunks_mut::<4>()
                .0
                .iter_mut()
                .zip(self.depths[row].as_chunks_mut::<4>().0);
            let (mut next_a, mut next_b, mut next_c) = (edge_a.0, edge_b.0, edge_c.0);
            for (pixels, depths) in groups {
                let (outside, weight_b, weight_c) = (next_a | next_b | next_c, next_b, next_c);
                (next_a, next_b, next_c) = (next_a + edge_a.1, next_b + edge_b.1, next_c + edge_c.1);
                if outside.to_bitmask() == 15 {
                    continue;
                }
                let (weight_b, weight_c) = (f32x4::from_i32x4(weight_b), f32x4::from_i32x4(weight_c));
                let here = |(base, by_b, by_c): (f32, f32, f32)| weight_b * by_b + weight_c * by_c + base;
                let near = here(nearness);
                let (before, mut shown) =
                    (f32x4::from(*depths), f32x4::from_i32x4(outside).simd_ge(f32x4::ZERO));
                covered += shown.to_bitmask().count_ones();
                if brush.z_buffer {
                    shown &= near.simd_gt(before);
                }
                let shades = here(shade)
                    .fast_max(f32x4::ZERO)
                    .fast_min(f32x4::splat((SHADES - 1) as f32))
                    .fast_round_int()
                    .to_array();
                let distance = f32x4::ONE / near;
                let wrapped =
                    |plane, size: u32| (here(plane) * distance).round_int() & i32x4::splat(size as i32 - 1);
                let texels = if PERSPECTIVE {
                    (wrapped(v, level.height) << level.width.trailing_zeros() | wrapped(u, level.width))
                        .to_array()
                } else {
                    [0; 4]
                };
                let fog = brush.fog.filter(|_| PERSPECTIVE).map(|fog| Brush::fog_levels(fog, distance));

                // All four are coloured and some thrown away, which is quicker than guessing wrongly.
                let mut entries = [0; 4];
                for lane in 0..4 {
                    let ramp = if PERSPECTIVE {
                        &brush.palette.shades[usize::from(level.inks[texels[lane] as usize])]
                    } else {
                        plain
                    };
                    let entry = ramp[shades[lane] as usize % SHADES][pattern[lane % 2]];
                    entries[lane] = fog.map_or(entry, |fog| {
                        brush.palette.fog[usize::from(entry)][fog[lane] as usize % FOG_LEVELS]
                            [pattern[lane % 2]]
                    });
                }
                // A 1 in the byte of each lane that is shown.
                let ones = (shown.to_bitmask() * 0x0020_4081) & 0x0101_0101;
                let (old, new) = (u32::from_le_bytes(*pixels), u32::from_le_bytes(entries));
                *pixels = (old ^ ((old ^ new) & (ones * 0xFF))).to_le_bytes();
                *depths = shown.select(near, before).to_array();
                drawn += ones.count_ones();
            }
            (edge_a.0, edge_b.0, edge_c.0) = (edge_a.0 + edge_a.2, edge_b.0 + edge_b.2, edge_c.0 + edge_c.2);
        }
        self.covered += u64::from(covered);
        self.drawn += u64::from(drawn);
    }

    /// A line is hidden by triangles that are clearly nearer, and hides nothing.
    pub fn line(&mut self, from: &Corner, to: &Corner, entry: u8) {
        let (across, down) = (to.point.x() - from.point.x(), to.point.y() - from.point.y());
        let steps = across.abs().max(down.abs()) / SUBPIXELS + 1;
        for step in 0..=steps {
            let pixel = |start: i32, length: i32| (start + length * step / steps).div_euclid(SUBPIXELS);
            let (x, y) = (pixel(from.point.x(), across), pixel(from.point.y(), down));
            let nearness = from.nearness + (to.nearness - from.nearness) * step as f32 / steps as f32;
            self.plot((x, y), nearness * 1.01, entry);
        }
    }

    /// Sets a pixel unless something nearer is there.
    #[inline]
    pub fn plot(&mut self, (x, y): Xy, nearness: f32, entry: u8) {
        let (width, height) = self.canvas.size();
        if (0..width).contains(&x)
            && (0..height).contains(&y)
            && nearness > self.depths[(y * width + x) as usize]
        {
            self.canvas.pixels_mut()[(y * width + x) as usize] = entry;
            self.covered += 1;
            self.drawn += 1;
        }
    }
}
