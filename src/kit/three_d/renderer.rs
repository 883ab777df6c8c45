//! The back buffer, the ways of drawing in it, and what drawing costs.

use super::raster::Target;
use super::vertices::Projected;
use super::{Camera, Scene, Shot};
use crate::guest::Pc;
use crate::kit::canvas::{Canvas, Xy};
use crate::kit::graphics::{HEIGHT, SCREEN, WIDTH};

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
    /// Pixels of triangles that the z-buffer hid.
    pub hidden_pixels: u64,
    /// Sprites and lines.
    pub sprites: u64,
    /// Pixels that sprites spanned.
    pub sprite_pixels: u64,
    /// Pixels of the back buffer.
    pub cleared_pixels: u64,
}

impl Work {
    /// The clocks that fixed-point assembly would have taken on a 486, for [`Pc::work`]. Those for vertices
    /// and pixels are within 25% of timed loops. The others are estimates.
    pub fn clocks(&self) -> u64 {
        2 * self.cleared_pixels
            + 400 * self.vertices
            + 70 * self.triangles
            + 450 * self.rasterized
            + 14 * self.pixels
            + 16 * self.perspective_pixels
            + 5 * self.hidden_pixels
            + 400 * self.sprites
            + 8 * self.sprite_pixels
    }
}

/// A back buffer with its z-buffer.
pub struct Renderer {
    pub(super) target: Target,
    pub(super) projected: Projected,
    /// The picture's width over its height, on the monitor.
    pub(super) shape: f32,
}

impl Default for Renderer {
    fn default() -> Renderer {
        Renderer::new()
    }
}

impl Renderer {
    /// A renderer for the whole screen.
    pub fn new() -> Renderer {
        Renderer::sized((WIDTH, HEIGHT), 4.0 / 3.0)
    }

    /// One for a part of the screen, or for larger pixels. `shape` is the picture's width over its height as
    /// the monitor will show it.
    ///
    /// # Panics
    /// If the width is not a multiple of four, or the size is more than the screen's.
    pub fn sized(size: Xy, shape: f32) -> Renderer {
        let fits = (4..=WIDTH).contains(&size.0) && (1..=HEIGHT).contains(&size.1);
        assert!(fits && size.0 % 4 == 0, "a renderer is at most 320x200, and a multiple of four wide");
        Renderer { target: Target::new(size), projected: Projected::default(), shape }
    }

    /// The back buffer, to read or to draw more on.
    pub fn canvas(&mut self) -> &mut Canvas {
        &mut self.target.canvas
    }

    /// Copies the back buffer to the top of mode 13h's screen, over the bus. It should be as wide.
    pub fn present(&self, pc: &mut Pc) {
        pc.write_bytes(SCREEN, self.target.canvas.pixels());
    }

    /// Draws a frame with each of the scene's objects in it.
    pub fn draw(&mut self, scene: &Scene, camera: &Camera, style: Style) -> Work {
        let mut shot = self.begin(scene, camera, style);
        scene.objects.iter().for_each(|object| shot.object(object, object.transform));
        shot.finish()
    }

    /// Starts a frame with the backdrop alone, for a program that picks what is in it.
    pub fn begin<'a>(&'a mut self, scene: &'a Scene, camera: &Camera, style: Style) -> Shot<'a> {
        Shot::new(self, scene, camera, style)
    }
}
