//! Where the scene is seen from.

use glam::{DMat4, DVec3, Vec2};

use super::clip::Lens;
use crate::kit::canvas::Xy;

/// The eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub position: DVec3,
    /// What it looks at.
    pub target: DVec3,
    /// Which way is up.
    pub up: DVec3,
    /// The tangent of half the vertical field of view.
    pub half_height: f32,
    /// Anything nearer than this is cut away.
    pub near: f32,
    /// So is anything farther, with the z-buffer on. It may be infinite.
    pub far: f32,
}

impl Camera {
    /// Looks at the origin from `distance` along z, turned by `yaw` about y and raised by `pitch`, in radians.
    pub fn orbiting(yaw: f64, pitch: f64, distance: f64) -> Camera {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (libm::sincos(yaw), libm::sincos(pitch));
        Camera {
            position: distance * DVec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch),
            target: DVec3::ZERO,
            up: DVec3::new(-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch),
            half_height: 0.52,
            near: 0.01,
            far: f32::INFINITY,
        }
    }

    /// Where a point is in a picture of this [size and shape](super::Renderer::sized), in pixels, and how far
    /// ahead. Nothing behind the eye has a place.
    pub fn locate(&self, point: DVec3, size: Xy, shape: f32) -> Option<(Vec2, f32)> {
        Lens::new(self, size, shape).locate(self.view().transform_point3(point).as_vec3())
    }

    /// Into view space, where the eye is at the origin and looks along -z.
    pub(super) fn view(&self) -> DMat4 {
        let back = (self.position - self.target).normalize_or(DVec3::Z);
        let right = self.up.cross(back).normalize_or(back.any_orthonormal_vector());
        let turn = glam::DMat3::from_cols(right, back.cross(right), back).transpose();
        DMat4::from_mat3(turn) * DMat4::from_translation(-self.position)
    }
}
