//! Drawing a scene: culling, and taking each triangle to the rasterizer.

use glam::{DMat4, Vec2};

use super::clip::{Lens, Seen};
use super::lighting::Lamps;
use super::model::placements;
use super::raster::{Brush, Canvas, Corner, Point, extent, signed_area};
use super::vertices::{Placement, Projected};
use super::{Bounds, Camera, Part, Scene};
use crate::guest::Pc;
use crate::kit::graphics::SCREEN;

const MESH_BOX: u8 = 10;
const OBJECT_BOX: u8 = 14;
/// Triangles are sifted this many at a time.
const BATCH: usize = 256;

/// How a triangle is coloured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    /// Only its edges.
    Wireframe,
    /// With one shade.
    Flat,
    /// With shades blended between its corners.
    #[default]
    Gouraud,
}

/// The features that are switched on. By default that is all but the boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// How triangles are coloured in.
    pub shading: Shading,
    /// Without them, a mesh has its texture's mean colour.
    pub textures: bool,
    /// Whether to mix palette entries in a 2x2 pattern.
    pub dither: bool,
    /// Without it, what is drawn last is on top.
    pub z_buffer: bool,
    /// Whether to leave out triangles that face away.
    pub cull_backs: bool,
    /// Whether to draw the box round each mesh, in green.
    pub mesh_boxes: bool,
    /// Whether to draw the box round each object, in yellow.
    pub object_boxes: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            shading: Shading::Gouraud,
            textures: true,
            dither: true,
            z_buffer: true,
            cull_backs: true,
            mesh_boxes: false,
            object_boxes: false,
        }
    }
}

/// What went into a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Vertices of the meshes that are in view.
    pub vertices: u64,
    /// Triangles of those meshes.
    pub triangles: u64,
    /// Those of them that faced the right way and were large enough to rasterize.
    pub rasterized: u64,
    /// Pixels that were drawn, counting each time.
    pub pixels: u64,
    /// Those of them that had a texture or fog.
    pub perspective_pixels: u64,
}

impl Work {
    /// The clocks that fixed-point assembly would have taken on a 486, for [`Pc::work`]. Those for vertices
    /// and pixels are within 25% of timed loops. Those for triangles and clearing are estimates.
    pub fn clocks(&self) -> u64 {
        const CLEARING: u64 = 100_000;
        CLEARING
            + 400 * self.vertices
            + 70 * self.triangles
            + 450 * self.rasterized
            + 14 * self.pixels
            + 16 * self.perspective_pixels
    }
}

/// A back buffer of 320x200 with its z-buffer.
pub struct Renderer {
    canvas: Canvas,
    projected: Projected,
}

impl Default for Renderer {
    fn default() -> Renderer {
        Renderer::new()
    }
}

impl Renderer {
    /// A renderer with a black back buffer.
    pub fn new() -> Renderer {
        Renderer { canvas: Canvas::new(), projected: Projected::default() }
    }

    /// The back buffer, to read or to draw more on.
    pub fn pixels(&mut self) -> &mut [u8] {
        &mut self.canvas.pixels
    }

    /// Copies the back buffer to the screen, over the bus.
    pub fn present(&self, pc: &mut Pc) {
        pc.write_bytes(SCREEN, &self.canvas.pixels);
    }

    /// Draws a frame into the back buffer.
    pub fn draw(&mut self, scene: &Scene, camera: &Camera, style: Style) -> Work {
        let (view, lens, mut work) = (camera.view(), Lens::new(camera), Work::default());
        let (lamps, mut boxes) = (Lamps::new(&scene.lights, view), Vec::new());
        self.canvas.clear(&scene.palette.backdrops[usize::from(style.dither)]);
        for object in &scene.objects {
            boxes.extend(
                object
                    .bounds
                    .filter(|_| style.object_boxes)
                    .map(|bounds| (corners(bounds, view * object.transform), OBJECT_BOX)),
            );
            for (part, place) in object
                .parts
                .iter()
                .zip(placements(object.parts.iter().map(|part| (part.level, part.transform))))
            {
                let transform = view * object.transform * place;
                let Some(corners) = part
                    .bounds
                    .map(|bounds| corners(bounds, transform))
                    .filter(|&corners| !lens.misses(corners))
                else {
                    continue;
                };
                boxes.extend(style.mesh_boxes.then_some((corners, MESH_BOX)));

                let (placement, drawn) = (Placement::new(transform), self.canvas.drawn);
                self.projected.fill(part, placement, lens, &lamps);
                let levels = &part.skin[if style.textures { 0 } else { part.skin.len() - 1 }..];
                let brush = Brush {
                    palette: &scene.palette,
                    levels,
                    fog: scene.fog,
                    dither: style.dither,
                    z_buffer: style.z_buffer,
                };
                let both_sides = part.material.two_sided || !style.cull_backs;
                let pass = Pass {
                    part,
                    projected: &self.projected,
                    placement,
                    lens,
                    lamps: &lamps,
                    brush,
                    shading: style.shading,
                    both_sides,
                };
                work.rasterized += pulp::Arch::new().dispatch(Job(&pass, &mut self.canvas));
                work.vertices += part.uvs.len() as u64;
                work.triangles += part.triangles.len() as u64;
                work.perspective_pixels += if brush.needs_distance() { self.canvas.drawn - drawn } else { 0 };
            }
        }
        for (corners, entry) in boxes {
            let edges = (0..8)
                .flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]))
                .filter(|[from, to]| from != to);
            for edge in edges {
                let left = lens.clip(&edge.map(|corner| Seen {
                    position: corners[corner],
                    shade: 0.0,
                    uv: Vec2::ZERO,
                }));
                left.windows(2).for_each(|ends| self.canvas.line(&ends[0], &ends[1], entry));
            }
        }
        Work { pixels: self.canvas.drawn, ..work }
    }
}

fn corners(bounds: Bounds, transform: DMat4) -> [glam::Vec3; 8] {
    bounds.corners().map(|corner| transform.transform_point3(corner).as_vec3())
}

/// One mesh on its way to the canvas.
struct Pass<'a> {
    part: &'a Part,
    projected: &'a Projected,
    placement: Placement,
    lens: Lens,
    lamps: &'a Lamps,
    brush: Brush<'a>,
    shading: Shading,
    both_sides: bool,
}

/// Draws a mesh with the host's best instructions, and counts the triangles that were rasterized.
struct Job<'a>(&'a Pass<'a>, &'a mut Canvas);

impl pulp::WithSimd for Job<'_> {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> u64 {
        let (Job(pass, canvas), mut kept, mut rasterized) = (self, [0u8; BATCH], 0);
        for batch in pass.part.triangles.chunks(BATCH) {
            let count = pass.sift(batch, &mut kept);
            for &place in &kept[..count] {
                pass.triangle(canvas, batch[usize::from(place)]);
            }
            rasterized += count as u64;
        }
        rasterized
    }
}

impl Pass<'_> {
    /// Picks the triangles that may draw something. In a dense mesh few do and which is anyone's guess, so
    /// this is done without branches.
    #[inline(always)]
    fn sift(&self, batch: &[[u32; 3]], kept: &mut [u8; BATCH]) -> usize {
        let (points, count) = (&self.projected.points[..], batch.len().min(BATCH));
        let ([mut a, mut b, mut c], mut wanted) = ([[Point::UNSAFE; BATCH]; 3], [0u32; BATCH]);
        for (at, triangle) in batch[..count].iter().enumerate() {
            (a[at], b[at], c[at]) =
                (points[triangle[0] as usize], points[triangle[1] as usize], points[triangle[2] as usize]);
        }
        let (both_sides, mirrors, wire) =
            (self.both_sides, self.placement.mirrors, self.shading == Shading::Wireframe);
        for at in 0..count {
            let (area, [columns, rows]) = (signed_area(a[at], b[at], c[at]), extent(a[at], b[at], c[at]));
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
    fn triangle(&self, canvas: &mut Canvas, [a, b, c]: [u32; 3]) {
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
            canvas.fill(&[a, b, c], &self.brush);
        } else {
            self.any_triangle(canvas, vertices, is_safe.then_some([a, b, c]));
        }
    }

    /// The long way round, for triangles that are cut, seen from behind, flat or wire.
    #[inline(never)]
    fn any_triangle(&self, canvas: &mut Canvas, vertices: [usize; 3], whole: Option<[Corner; 3]>) {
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
                .for_each(|(from, to)| canvas.line(from, to, self.brush.pen(from.shade)));
        } else {
            polygon
                .windows(2)
                .skip(1)
                .for_each(|edge| canvas.fill(&[polygon[0], edge[0], edge[1]], &self.brush));
        }
    }
}
