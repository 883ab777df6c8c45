//! From view space to the screen, and cutting away what cannot get there.
//!
//! Triangles are cut at the near plane and at a *guard band* well outside the screen. Inside that the
//! rasterizer's integers cannot overflow, and it simply passes over what is not on the screen.

use glam::{Vec2, Vec3};

use super::Camera;
use super::raster::{Corner, Point, SUBPIXELS};
use crate::kit::canvas::Xy;

/// Pixels from the middle of the screen.
const GUARD: f32 = 500.0;

/// A corner in view space.
#[derive(Clone, Copy)]
pub struct Seen {
    pub position: Vec3,
    pub shade: f32,
    pub uv: Vec2,
}

#[derive(Clone, Copy)]
pub struct Lens {
    /// Pixels for each unit, one unit away.
    pub focal: Vec2,
    pub middle: Vec2,
    near: f32,
    pub far: f32,
}

impl Lens {
    /// `shape` is the picture's width over its height on the monitor.
    pub fn new(camera: &Camera, (width, height): Xy, shape: f32) -> Lens {
        let middle = Vec2::new(width as f32, height as f32) / 2.0;
        let focal = middle / Vec2::new(shape, 1.0) / camera.half_height;
        Lens { focal, middle, near: camera.near.max(1e-6), far: camera.far }
    }

    /// How far inside each of five planes a position is, for a window that reaches this far from the middle.
    #[inline(always)]
    fn margins(&self, position: Vec3, reach: Vec2) -> [f32; 5] {
        let (across, room) = (position.truncate() * self.focal, reach * -position.z);
        [-position.z - self.near, room.x - across.x, room.x + across.x, room.y - across.y, room.y + across.y]
    }

    /// Whether all of a box is on the wrong side of one of the frustum's planes.
    pub fn misses(&self, corners: [Vec3; 8]) -> bool {
        let margins = corners.map(|corner| self.margins(corner, self.middle));
        corners.iter().all(|corner| -corner.z > self.far)
            || (0..5).any(|plane| margins.iter().all(|corner| corner[plane] < 0.0))
    }

    #[inline(always)]
    pub fn is_safe(&self, position: Vec3) -> bool {
        let [a, b, c, d, e] = self.margins(position, Vec2::splat(GUARD));
        (a >= 0.0) & (b >= 0.0) & (c >= 0.0) & (d >= 0.0) & (e >= 0.0)
    }

    /// The place on the screen, and one over the distance.
    #[inline(always)]
    pub fn project(&self, position: Vec3) -> (Point, f32) {
        // Adding this leaves a float's low bits holding its value, rounded to a whole number.
        const ROUNDER: f32 = 12_582_912.0;
        let nearness = (-position.z).recip();
        let snap = |pixels: f32| (pixels * SUBPIXELS as f32 + ROUNDER).to_bits() as i16;
        let off_middle = position.truncate() * self.focal * nearness;
        (Point::new(snap(self.middle.x + off_middle.x), snap(self.middle.y - off_middle.y)), nearness)
    }

    /// The place in the picture in pixels, however far outside it, and the distance. Nothing behind the eye has one.
    pub fn locate(&self, Vec3 { x, y, z }: Vec3) -> Option<(Vec2, f32)> {
        (z < 0.0).then(|| (self.middle + Vec2::new(-x, y) * self.focal / z, -z))
    }

    /// What is left of a convex polygon, or of a line.
    pub fn clip(&self, polygon: &[Seen]) -> Vec<Corner> {
        let mut polygon = polygon.to_vec();
        for plane in 0..5 {
            let margin = |corner: &Seen| self.margins(corner.position, Vec2::splat(GUARD))[plane];
            let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
            let kept = edges.flat_map(|(this, next)| {
                // Always from the inside out, so that two triangles cut their shared edge at the same point.
                let (inside, outside) = if margin(this) >= 0.0 { (this, next) } else { (next, this) };
                let crossing = (margin(inside) >= 0.0 && margin(outside) < 0.0).then(|| {
                    let along = margin(inside) / (margin(inside) - margin(outside));
                    Seen {
                        position: inside.position + (outside.position - inside.position) * along,
                        shade: inside.shade + (outside.shade - inside.shade) * along,
                        uv: inside.uv.lerp(outside.uv, along),
                    }
                });
                (margin(this) >= 0.0).then_some(*this).into_iter().chain(crossing)
            });
            polygon = kept.collect();
        }
        let corner = |Seen { position, shade, uv }| {
            // Rounding can leave a cut corner a hair outside.
            let distance = (-position.z).max(self.near);
            let limit = GUARD * distance / self.focal;
            let (point, nearness) =
                self.project(position.truncate().max(-limit).min(limit).extend(-distance));
            Corner { point, nearness, shade, uv }
        };
        polygon.into_iter().map(corner).collect()
    }
}
