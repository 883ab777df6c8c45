//! Taking each triangle of a mesh to the rasterizer.

use glam::Vec2;

use super::clip::{Lens, Seen};
use super::lighting::Lamps;
use super::raster::{Brush, Corner, Point, Target, extent, signed_area};
use super::vertices::{Placement, Projected};
use super::{Part, Shading};
use crate::kit::canvas::Xy;

/// Triangles are sifted this many at a time.
const BATCH: usize = 256;

/// One mesh on its way to the target.
pub struct Pass<'a> {
    pub part: &'a Part,
    pub projected: &'a Projected,
    pub placement: Placement,
    pub lens: Lens,
    pub lamps: &'a Lamps,
    pub brush: Brush<'a>,
    pub shading: Shading,
    pub both_sides: bool,
}

struct Job<'a>(&'a Pass<'a>, &'a mut Target);

impl pulp::WithSimd for Job<'_> {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> u64 {
        let (Job(pass, target), mut kept, mut rasterized) = (self, [0u8; BATCH], 0);
        for batch in pass.part.triangles.chunks(BATCH) {
            let count = pass.sift(target.canvas.size(), batch, &mut kept);
            for &place in &kept[..count] {
                pass.triangle(target, batch[usize::from(place)]);
            }
            rasterized += count as u64;
        }
        rasterized
    }
}

impl Pass<'_> {
    /// Draws with the host's best instructions, and counts the triangles that were rasterized.
    pub fn run(&self, target: &mut Target) -> u64 {
        pulp::Arch::new().dispatch(Job(self, target))
    }

    /// Picks the triangles that may draw something. In a dense mesh few do and which is anyone's guess, so
    /// this is done without branches.
    #[inline(always)]
    fn sift(&self, size: Xy, batch: &[[u32; 3]], kept: &mut [u8; BATCH]) -> usize {
        let (points, count) = (&self.projected.points[..], batch.len().min(BATCH));
        let ([mut a, mut b, mut c], mut wanted) = ([[Point::UNSAFE; BATCH]; 3], [0u32; BATCH]);
        for (at, triangle) in batch[..count].iter().enumerate() {
            (a[at], b[at], c[at]) =
                (points[triangle[0] as usize], points[triangle[1] as usize], points[triangle[2] as usize]);
        }
        let (both_sides, mirrors, wire) =
            (self.both_sides, self.placement.mirrors, self.shading == Shading::Wireframe);
        for at in 0..count {
            let (area, [columns, rows]) =
                (signed_area(a[at], b[at], c[at]), extent(a[at], b[at], c[at], size));
            let is_cut = (a[at] == Point::UNSAFE) | (b[at] == Point::UNSAFE) | (c[at] == Point::UNSAFE);
            let has_pixels = wire | (columns.0 <= columns.1) & (rows.0 <= rows.1);
            wanted[at] = (is_cut | has_pixels & (both_sides | ((area > 0) != mirrors))).into();
        }
        let mut found = 0;
        for (at, &wanted) in wanted[..count].iter().enumerate() {
            kept[found % BATCH] = at as u8;
            found += wanted as usize;
        }
        found
    }

    #[inline(always)]
    fn triangle(&self, target: &mut Target, [a, b, c]: [u32; 3]) {
        let vertices =
            if self.placement.mirrors { [a, c, b] } else { [a, b, c] }.map(|vertex| vertex as usize);
        let Projected { points, nearness, shades } = self.projected;
        let uv = |vertex: usize| if self.brush.levels.len() > 1 { self.part.uvs[vertex] } else { Vec2::ZERO };
        let corner = |vertex: usize| Corner {
            point: points[vertex],
            nearness: nearness[vertex],
            shade: shades[vertex],
            uv: uv(vertex),
        };
        let [a, b, c] = [corner(vertices[0]), corner(vertices[1]), corner(vertices[2])];
        let is_safe = (a.point != Point::UNSAFE) & (b.point != Point::UNSAFE) & (c.point != Point::UNSAFE);
        if is_safe && self.shading == Shading::Gouraud && signed_area(a.point, b.point, c.point) > 0 {
            target.fill(&[a, b, c], &self.brush);
        } else {
            self.any_triangle(target, vertices, is_safe.then_some([a, b, c]));
        }
    }

    /// The long way round, for triangles that are cut, seen from behind, flat or wire.
    #[inline(never)]
    fn any_triangle(&self, target: &mut Target, vertices: [usize; 3], whole: Option<[Corner; 3]>) {
        let Pass { part, placement, lamps, .. } = self;
        let positions =
            vertices.map(|vertex| placement.position(part.positions.each_ref().map(|axis| axis[vertex])));
        let face = (positions[1] - positions[0]).cross(positions[2] - positions[0]);
        let from_behind = whole
            .map_or(face.dot(positions[0]) > 0.0, |[a, b, c]| signed_area(a.point, b.point, c.point) < 0);
        if from_behind && !self.both_sides {
            return;
        }
        let light = |position, normal: glam::Vec3| {
            lamps.shade_at(position, if from_behind { -normal } else { normal }, part.material.shine)
        };
        let shades = match self.shading {
            Shading::Flat => [light(positions[0], face.normalize_or_zero()); 3],
            _ if !from_behind => vertices.map(|vertex| self.projected.shades[vertex]),
            _ => [0, 1, 2].map(|corner| {
                light(
                    positions[corner],
                    placement.normal(part.normals.each_ref().map(|axis| axis[vertices[corner]])),
                )
            }),
        };

        let (mut uncut, mut cut);
        let polygon: &mut [Corner] = if let Some(whole) = whole {
            uncut = [0, 1, 2].map(|corner| Corner { shade: shades[corner], ..whole[corner] });
            &mut uncut
        } else {
            cut = self.lens.clip(&[0, 1, 2].map(|corner| Seen {
                position: positions[corner],
                shade: shades[corner],
                uv: part.uvs[vertices[corner]],
            }));
            &mut cut
        };
        if from_behind {
            polygon.reverse();
        }
        if self.shading == Shading::Wireframe {
            polygon
                .iter()
                .zip(polygon.iter().cycle().skip(1))
                .for_each(|(from, to)| target.line(from, to, self.brush.pen(from.shade)));
        } else {
            polygon
                .windows(2)
                .skip(1)
                .for_each(|edge| target.fill(&[polygon[0], edge[0], edge[1]], &self.brush));
        }
    }
}
