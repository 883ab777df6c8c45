//! One frame in the making: the backdrop, and then any meshes, sprites and lines, in any order.

use glam::{DMat4, DVec3, Vec2, Vec3};

use super::clip::{Lens, Seen};
use super::lighting::Lamps;
use super::model::placements;
use super::palette;
use super::raster::Brush;
use super::triangles::Pass;
use super::vertices::Placement;
use super::{Bounds, Camera, Object, Part, Renderer, Scene, Style, Work};
use crate::kit::canvas::Canvas;

const MESH_BOX: u8 = 10;
const OBJECT_BOX: u8 = 14;
/// Outdoors, the backdrop's edge colours are reached where the tangent of the elevation is this.
const ZENITH: f32 = 0.7;

/// A frame that [`Renderer::begin`] has started. Near things are best drawn first, so that the z-buffer saves
/// work on the rest. Sprites and lines hide nothing, so they go last and from far to near.
pub struct Shot<'a> {
    renderer: &'a mut Renderer,
    scene: &'a Scene,
    style: Style,
    view: DMat4,
    lens: Lens,
    lamps: Lamps,
    boxes: Vec<([Vec3; 8], u8)>,
    work: Work,
}

impl<'a> Shot<'a> {
    pub(super) fn new(
        renderer: &'a mut Renderer,
        scene: &'a Scene,
        camera: &Camera,
        style: Style,
    ) -> Shot<'a> {
        let (view, lens) = (camera.view(), Lens::new(camera, renderer.target.canvas.size(), renderer.shape));
        renderer.target.clear_depths(camera.far);
        let (lamps, work) = (Lamps::new(&scene.lights, view), Work::default());
        let mut shot = Shot { renderer, scene, style, view, lens, lamps, boxes: Vec::new(), work };
        shot.paint_backdrop();
        shot
    }

    /// The way up, as the eye sees it.
    fn up(&self) -> Vec3 {
        self.view.y_axis.truncate().as_vec3()
    }

    fn paint_backdrop(&mut self) {
        let (bands, Lens { focal, middle, .. }, up) = (&self.scene.palette.backdrop, self.lens, self.up());
        let half = bands.len() as f32 / 2.0;
        // The band at the middle of the picture, and how it changes for a pixel across and down.
        let (centre, slope) = match self.scene.outdoors {
            true => (half + half * up.z / ZENITH, Vec2::new(-up.x, up.y) / focal * half / ZENITH),
            false => (half, Vec2::new(0.0, half / middle.y)),
        };
        let canvas = &mut self.renderer.target.canvas;
        let width = canvas.size().0 as usize;
        for (y, row) in canvas.pixels_mut().chunks_exact_mut(width).enumerate() {
            let pattern = palette::pattern(self.style.dither, y);
            let first = centre + slope.dot(Vec2::new(1.0, y as f32 + 0.5) - middle);
            let pair = |x: usize| {
                let band = &bands[((first + slope.x * x as f32) as usize).min(bands.len() - 1)];
                pattern.map(|place| band[place])
            };
            match row.as_chunks_mut().0 {
                pairs if slope.x == 0.0 => pairs.fill(pair(0)),
                pairs => (0..).step_by(2).zip(pairs).for_each(|(x, pixels)| *pixels = pair(x)),
            }
        }
        self.work.cleared_pixels = canvas.pixels().len() as u64;
    }

    /// Draws one of the scene's objects, with this transform in place of its own.
    pub fn object(&mut self, object: &Object, transform: DMat4) {
        let (seen, wanted) = (self.view * transform, self.style.object_boxes);
        self.boxes.extend(object.bounds.filter(|_| wanted).map(|bounds| (corners(bounds, seen), OBJECT_BOX)));
        let places = placements(object.parts.iter().map(|part| (part.level, part.transform)));
        object.parts.iter().zip(places).for_each(|(part, place)| self.part_seen(part, seen * place));
    }

    /// Draws one mesh of an object, with this transform from its own space to the scene's.
    pub fn part(&mut self, part: &Part, transform: DMat4) {
        self.part_seen(part, self.view * transform);
    }

    fn part_seen(&mut self, part: &Part, transform: DMat4) {
        let Shot { renderer, scene, style, lens, lamps, work, .. } = self;
        let corners = part.bounds.map(|bounds| corners(bounds, transform));
        let Some(corners) = corners.filter(|&corners| !lens.misses(corners)) else { return };
        self.boxes.extend(style.mesh_boxes.then_some((corners, MESH_BOX)));

        let (placement, drawn) = (Placement::new(transform), renderer.target.drawn);
        renderer.projected.fill(part, placement, *lens, lamps);
        let brush = Brush {
            palette: &scene.palette,
            levels: &part.skin[if style.textures { 0 } else { part.skin.len() - 1 }..],
            fog: scene.fog,
            dither: style.dither,
            z_buffer: style.z_buffer,
        };
        let pass = Pass {
            part,
            projected: &renderer.projected,
            placement,
            lens: *lens,
            lamps,
            brush,
            shading: style.shading,
            both_sides: part.material.two_sided || !style.cull_backs,
        };
        work.rasterized += pass.run(&mut renderer.target);
        work.vertices += part.uvs.len() as u64;
        work.triangles += part.triangles.len() as u64;
        work.perspective_pixels += if brush.needs_distance() { renderer.target.drawn - drawn } else { 0 };
    }

    /// Draws a picture of square pixels that faces the eye and stays upright as the eye rolls. `width` is in
    /// the scene's units. It is neither lit nor fogged.
    pub fn sprite(&mut self, sprite: &Canvas, centre: DVec3, width: f32) {
        let Some((middle, distance)) = self.lens.locate(self.view.transform_point3(centre).as_vec3()) else {
            return;
        };
        let (size, up) = (Vec2::new(sprite.size().0 as f32, sprite.size().1 as f32), self.up());
        // From a step in the picture to one in the sprite: first its scale, and then its turn.
        let scale = distance * size.x / width / self.lens.focal;
        let turn = Vec2::new(up.y, -up.x).normalize_or(Vec2::X);
        let reach = Vec2::new(turn.abs().dot(size), turn.perp().abs().dot(size)) / 2.0 / scale;
        let first = (middle - reach).max(Vec2::ZERO).as_ivec2();
        let end = (middle + reach).ceil().min(2.0 * self.lens.middle).as_ivec2();
        let (target, nearness) = (&mut self.renderer.target, distance.recip());
        let before = (target.covered, target.drawn);
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let step = (Vec2::new(x as f32, y as f32) + 0.5 - middle) * scale;
            let texel = (turn.rotate(step) + size / 2.0).floor().as_ivec2();
            match sprite.get(texel.into()) {
                Canvas::CLEAR => {}
                entry => target.plot((x, y), nearness, entry),
            }
            self.work.sprite_pixels += 1;
        }
        (target.covered, target.drawn) = before;
        self.work.sprites += 1;
    }

    /// Draws a line in a palette entry.
    pub fn line(&mut self, ends: [DVec3; 2], entry: u8) {
        self.line_seen(ends.map(|end| self.view.transform_point3(end).as_vec3()), entry);
        self.work.sprites += 1;
    }

    fn line_seen(&mut self, ends: [Vec3; 2], entry: u8) {
        let left = self.lens.clip(&ends.map(|position| Seen { position, shade: 0.0, uv: Vec2::ZERO }));
        left.windows(2).for_each(|ends| self.renderer.target.line(&ends[0], &ends[1], entry));
    }

    /// What has gone into the frame so far.
    pub fn work(&self) -> Work {
        let target = &self.renderer.target;
        Work { pixels: target.drawn, hidden_pixels: target.covered - target.drawn, ..self.work }
    }

    /// Ends the frame, and says what went into it.
    pub fn finish(mut self) -> Work {
        for (corners, entry) in std::mem::take(&mut self.boxes) {
            let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
            edges
                .filter(|[from, to]| from != to)
                .for_each(|edge| self.line_seen(edge.map(|end| corners[end]), entry));
        }
        self.work()
    }
}

fn corners(bounds: Bounds, transform: DMat4) -> [Vec3; 8] {
    bounds.corners().map(|corner| transform.transform_point3(corner).as_vec3())
}
