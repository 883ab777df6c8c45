//! Transforming, projecting and lighting a mesh's vertices, as many at a time as the host can.
//!
//! The loops are compiled for each width of SIMD, and one is picked at run time. They use only the
//! basic operations of IEEE 754, unfused and in one order, so every host gets the same bits.

use glam::{DMat3, DMat4, Vec3};

use super::Part;
use super::clip::Lens;
use super::lighting::{Lamps, shade};
use super::raster::Point;

const BATCH: usize = 256;

/// From a mesh's own space to view space.
#[derive(Clone, Copy)]
pub struct Placement {
    axes: [Vec3; 4],
    normal_axes: [Vec3; 3],
    /// It turns the mesh inside out, and with it the way that triangles go round.
    pub mirrors: bool,
}

impl Placement {
    pub fn new(transform: DMat4) -> Placement {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = DMat3::from_mat4(transform);
        let (volume, normal_axes) = (x.dot(y.cross(z)), [y.cross(z), z.cross(x), x.cross(y)]);
        let scale =
            normal_axes.iter().map(|axis| axis.length()).fold(f64::MIN_POSITIVE, f64::max).copysign(volume);
        Placement {
            axes: [x, y, z, transform.w_axis.truncate()].map(|axis| axis.as_vec3()),
            normal_axes: normal_axes.map(|axis| (axis / scale).as_vec3()),
            mirrors: volume < 0.0,
        }
    }

    #[inline(always)]
    pub fn position(&self, [x, y, z]: [f32; 3]) -> Vec3 {
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z + self.axes[3]
    }

    #[inline(always)]
    pub fn normal(&self, [x, y, z]: [f32; 3]) -> Vec3 {
        let normal = self.normal_axes[0] * x + self.normal_axes[1] * y + self.normal_axes[2] * z;
        normal * (normal.length_squared() + f32::MIN_POSITIVE).sqrt().recip()
    }
}

/// What the triangles need of each vertex.
#[derive(Default)]
pub struct Projected {
    /// [`Point::UNSAFE`] where a triangle has to be clipped.
    pub points: Vec<Point>,
    pub nearness: Vec<f32>,
    pub shades: Vec<f32>,
}

impl Projected {
    pub fn fill(&mut self, part: &Part, placement: Placement, lens: Lens, lamps: &Lamps) {
        let count = part.uvs.len().max(self.points.len());
        self.points.resize(count, Point::UNSAFE);
        self.nearness.resize(count, 0.0);
        self.shades.resize(count, 0.0);
        pulp::Arch::new().dispatch(Job { out: self, part, placement, lens, lamps });
    }
}

struct Job<'a> {
    out: &'a mut Projected,
    part: &'a Part,
    placement: Placement,
    lens: Lens,
    lamps: &'a Lamps,
}

impl pulp::WithSimd for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        let Job { out, part, placement, lens, lamps } = self;
        let [mut px, mut py, mut pz, mut nx, mut ny, mut nz, mut diffuse, mut highlight] = [[0.0; BATCH]; 8];
        for first in (0..part.uvs.len()).step_by(BATCH) {
            let count = BATCH.min(part.uvs.len() - first);
            let ([x, y, z], [i, j, k]) = (&part.positions, &part.normals);
            let (x, y, z) = (&x[first..][..count], &y[first..][..count], &z[first..][..count]);
            let (i, j, k) = (&i[first..][..count], &j[first..][..count], &k[first..][..count]);
            for at in 0..count {
                Vec3 { x: px[at], y: py[at], z: pz[at] } = placement.position([x[at], y[at], z[at]]);
                Vec3 { x: nx[at], y: ny[at], z: nz[at] } = placement.normal([i[at], j[at], k[at]]);
                (diffuse[at], highlight[at]) = (lamps.ambient, 0.0);
            }
            let (points, nearness) = (&mut out.points[first..][..count], &mut out.nearness[first..][..count]);
            for at in 0..count {
                let position = Vec3::new(px[at], py[at], pz[at]);
                let (point, near) = lens.project(position);
                (points[at], nearness[at]) =
                    (if lens.is_safe(position) { point } else { Point::UNSAFE }, near);
            }
            for &lamp in &lamps.lamps {
                for at in 0..count {
                    let light = lamp.on(Vec3::new(px[at], py[at], pz[at]), Vec3::new(nx[at], ny[at], nz[at]));
                    (diffuse[at], highlight[at]) = (diffuse[at] + light.0, highlight[at] + light.1);
                }
            }
            let (shades, shine) = (&mut out.shades[first..][..count], part.material.shine);
            for at in 0..count {
                shades[at] = shade(diffuse[at], highlight[at] * shine);
            }
        }
    }
}
