//! Lights and fog. Lights are white, because a palette has room for shades but not for tints.

use glam::{DMat4, DVec3, Vec3};

use super::palette::{FULL_SHADE, SHADES};

/// A light in the scene's space. A strength of 1 shows a material in its own colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Light {
    /// This strength, from everywhere.
    Ambient(f32),
    /// Parallel rays.
    Directional {
        /// The way to the light.
        from: DVec3,
        /// How strong it is.
        strength: f32,
    },
    /// Rays from one place.
    Point {
        /// Where it is.
        position: DVec3,
        /// How strong it is close by.
        strength: f32,
        /// The distance at which it has half that strength.
        reach: f32,
    },
}

/// Things fade into the [horizon's colour](super::Backdrop) between two distances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Where the fading begins.
    pub start: f32,
    /// Where nothing is left.
    pub end: f32,
}

/// A directional or point light in view space, in one form that needs no branch.
#[derive(Clone, Copy)]
pub(super) struct Lamp {
    place: Vec3,
    /// 1 if `place` is a position, and 0 if it is a direction.
    is_near: f32,
    strength: f32,
    falloff: f32,
}

#[derive(Default)]
pub(super) struct Lamps {
    pub ambient: f32,
    pub lamps: Vec<Lamp>,
}

impl Lamp {
    /// The diffuse light on a surface, and the highlight that an eye far along +z sees on it.
    #[inline(always)]
    pub fn on(&self, position: Vec3, normal: Vec3) -> (f32, f32) {
        let towards = self.place - position * self.is_near;
        let squared = towards.length_squared() + f32::MIN_POSITIVE;
        let towards = towards * squared.sqrt().recip();
        let (facing, strength) =
            (positive(normal.dot(towards)), self.strength / (1.0 + self.falloff * squared));
        // Below a quarter, the sixteenth power is too small to show and slow to work out.
        let mirrored = positive(2.0 * facing * normal.z - towards.z - 0.25) + 0.25;
        let fourth = (mirrored * mirrored) * (mirrored * mirrored);
        (facing * strength, if facing > 0.0 { (fourth * fourth) * (fourth * fourth) * strength } else { 0.0 })
    }
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// The row of the shade table for this much light.
#[inline(always)]
pub(super) fn shade(diffuse: f32, highlight: f32) -> f32 {
    let at_most_one = |value: f32| if value < 1.0 { value } else { 1.0 };
    positive(
        at_most_one(diffuse) * FULL_SHADE as f32 + at_most_one(highlight) * (SHADES - 1 - FULL_SHADE) as f32,
    )
}

impl Lamps {
    pub fn new(lights: &[Light], view: DMat4) -> Lamps {
        let mut all = Lamps::default();
        for &light in lights {
            match light {
                Light::Ambient(strength) => all.ambient += strength,
                Light::Directional { from, strength } => {
                    all.lamps.push(Lamp {
                        place: view.transform_vector3(from).as_vec3(),
                        is_near: 0.0,
                        strength,
                        falloff: 0.0,
                    });
                }
                Light::Point { position, strength, reach } => {
                    let (place, falloff) =
                        (view.transform_point3(position).as_vec3(), (reach * reach).recip());
                    all.lamps.push(Lamp { place, is_near: 1.0, strength, falloff });
                }
            }
        }
        all
    }

    pub fn shade_at(&self, position: Vec3, normal: Vec3, shine: f32) -> f32 {
        let add = |sums: (f32, f32), (diffuse, highlight)| (sums.0 + diffuse, sums.1 + highlight);
        let (diffuse, highlight) =
            self.lamps.iter().map(|lamp| lamp.on(position, normal)).fold((self.ambient, 0.0), add);
        shade(diffuse, highlight * shine)
    }
}
