//! Five steel balls in a brass frame, on a chequered floor at dusk. A ball's radius is 1.

use std::f32::consts::TAU;

use mode13::kit::three_d::glam::{Vec3, vec3};

use crate::palette::Color;
use crate::{HEIGHT, WIDTH};

const PIVOT_HEIGHT: f32 = 8.2;
const STRING: f32 = 6.0;
const HALF_LENGTH: f32 = 5.6;
const HALF_DEPTH: f32 = 2.4;
const SWING_RADIANS: f32 = 0.68;

const EYE: Vec3 = vec3(-5.0, 6.2, -21.0);
const TARGET: Vec3 = vec3(-0.2, 4.0, 0.0);
const SUN: Vec3 = vec3(-0.48, 0.8, -0.36);
const HAZE: Vec3 = vec3(1.0, 0.5, 0.22);
const STEEL: Vec3 = vec3(0.88, 0.9, 0.95);
const BRASS: Vec3 = vec3(0.95, 0.62, 0.16);

/// All points within `radius` of a line. A ball is one with no length.
struct Rod {
    from: Vec3,
    to: Vec3,
    radius: f32,
    color: Vec3,
    shine: f32,
}

impl Rod {
    fn nearest(&self, point: Vec3) -> Vec3 {
        let axis = self.to - self.from;
        self.from + axis * ((point - self.from).dot(axis) / axis.length_squared().max(1e-9)).clamp(0.0, 1.0)
    }

    /// How far along a ray it is. Rods have open ends, which balls cover.
    fn distance(&self, origin: Vec3, ray: Vec3) -> Option<f32> {
        let axis = (self.to - self.from).normalize_or_zero();
        let across = |vector: Vec3| vector - axis * vector.dot(axis);
        let (offset, heading) = (across(origin - self.from), across(ray));
        let (a, b) = (heading.length_squared(), offset.dot(heading));
        let square = b * b - a * (offset.length_squared() - self.radius * self.radius);
        let distance = (square > 0.0).then(|| (-b - square.sqrt()) / a)?;
        let along = (origin + ray * distance - self.from).dot(axis);
        (distance > 1e-3 && (0.0..=self.from.distance(self.to)).contains(&along)).then_some(distance)
    }
}

fn cradle(phase: f32) -> Vec<Rod> {
    let mut rods = Vec::new();
    let mut add = |from, to, radius, color, shine| rods.push(Rod { from, to, radius, color, shine });
    let swing = SWING_RADIANS * (TAU * phase).sin();
    for (x, angle) in [(-4.0, swing.min(0.0)), (-2.0, 0.0), (0.0, 0.0), (2.0, 0.0), (4.0, swing.max(0.0))] {
        let down = vec3(angle.sin(), -angle.cos(), 0.0);
        let centre = vec3(x, PIVOT_HEIGHT, 0.0) + down * STRING;
        add(centre, centre, 1.0, STEEL, 0.9);
        for z in [-HALF_DEPTH, HALF_DEPTH] {
            add(vec3(x, PIVOT_HEIGHT, z), centre - down, 0.025, Vec3::splat(0.8), 0.0);
        }
    }
    for z in [-HALF_DEPTH, HALF_DEPTH] {
        let corners = [-HALF_LENGTH, HALF_LENGTH].map(|x| vec3(x, PIVOT_HEIGHT, z));
        add(corners[0], corners[1], 0.17, BRASS, 0.4);
        for corner in corners {
            let foot = corner.with_y(0.0);
            add(foot, corner, 0.17, BRASS, 0.4);
            add(corner, corner, 0.32, BRASS, 0.4);
            add(foot, foot, 0.45, BRASS, 0.4);
        }
    }
    rods
}

fn sky(ray: Vec3) -> Vec3 {
    let height = ray.y.max(0.0);
    let dusk = HAZE.lerp(vec3(0.3, 0.08, 0.3), (height * 9.0).min(1.0));
    dusk.lerp(vec3(0.03, 0.06, 0.3), (height * 4.0).min(1.0)) + vec3(0.3, 0.45, 0.6) * height * height
}

fn trace(rods: &[Rod], origin: Vec3, ray: Vec3, bounces: u32) -> Vec3 {
    let is_lit = |point| rods.iter().all(|rod| rod.radius < 0.1 || rod.distance(point, SUN).is_none());
    let hits = rods.iter().filter_map(|rod| Some((rod.distance(origin, ray)?, rod)));
    let floor = if ray.y < 0.0 { -origin.y / ray.y } else { f32::INFINITY };
    match hits.filter(|hit| hit.0 < floor).min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((distance, rod)) => {
            let point = origin + ray * distance;
            let normal = (point - rod.nearest(point)).normalize();
            let (outside, mirrored) = (point + normal * 0.01, ray.reflect(normal));
            let sun = f32::from(is_lit(outside));
            let matte = Vec3::splat(0.15 + sun * normal.dot(SUN).max(0.0));
            let mirror = if bounces > 0 { trace(rods, outside, mirrored, bounces - 1) } else { matte * 0.3 };
            rod.color * matte.lerp(mirror, rod.shine) + 2.0 * sun * mirrored.dot(SUN).max(0.0).powi(40)
        }
        None if floor.is_finite() => {
            let point = origin + ray * floor;
            let is_light = ((point.x / 4.0).floor() + (point.z / 4.0).floor()).rem_euclid(2.0) < 1.0;
            let tile = if is_light { vec3(0.55, 0.5, 0.48) } else { vec3(0.03, 0.05, 0.13) };
            // Haze in steps keeps runs of one colour long, and the file small.
            let haze = (((floor - 30.0) / 130.0).clamp(0.0, 1.0) * 24.0).floor() / 24.0;
            (tile * if is_lit(point) { 1.0 } else { 0.35 }).lerp(HAZE, haze)
        }
        None => sky(ray),
    }
}

/// The picture at a point in the swing, from 0 to 1.
pub fn render(phase: f32) -> Vec<Color> {
    /// Mode 13h's pixels are taller than wide.
    const ASPECT: f32 = 1.2;
    const FOCAL_PIXELS: f32 = 345.0;
    const SAMPLES: [(f32, f32); 4] = [(0.375, 0.125), (0.875, 0.375), (0.625, 0.875), (0.125, 0.625)];

    let (rods, forward) = (cradle(phase), (TARGET - EYE).normalize());
    let right = Vec3::Y.cross(forward).normalize();
    let down = right.cross(forward) * ASPECT;
    let pixel = |at: usize| {
        let (x, y) = ((at % WIDTH) as f32 - WIDTH as f32 / 2.0, (at / WIDTH) as f32 - HEIGHT as f32 / 2.0);
        let rays = SAMPLES.map(|(dx, dy)| forward * FOCAL_PIXELS + right * (x + dx) + down * (y + dy));
        let light: Vec3 = rays.iter().map(|ray| trace(&rods, EYE, ray.normalize(), 2).min(Vec3::ONE)).sum();
        (light / SAMPLES.len() as f32).to_array().map(|level| (level.sqrt() * 255.0) as u8)
    };
    (0..WIDTH * HEIGHT).map(pixel).collect()
}
