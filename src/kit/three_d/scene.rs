//! Models made ready to draw, with the palette that they share.

use glam::{DMat4, DVec3, Vec2};

use super::palette::Palette;
use super::skin::{self, Skin};
use super::{Backdrop, Bounds, Fog, Light, Material, Mesh, Model};
use crate::guest::Pc;
use crate::kit::video;

/// A mesh in a scene. Change its transform to move it and its children.
pub struct Part {
    /// The mesh's name.
    pub name: String,
    /// From its own space to its parent's.
    pub transform: DMat4,
    pub(super) level: u32,
    pub(super) material: Material,
    pub(super) skin: Skin,
    pub(super) bounds: Option<Bounds>,
    /// One list for each coordinate, as SIMD wants them.
    pub(super) positions: [Vec<f32>; 3],
    pub(super) normals: [Vec<f32>; 3],
    pub(super) uvs: Vec<Vec2>,
    pub(super) triangles: Vec<[u32; 3]>,
}

/// A model in a scene.
pub struct Object {
    /// From the model's space to the scene's.
    pub transform: DMat4,
    /// Its meshes, in the model's order.
    pub parts: Vec<Part>,
    pub(super) bounds: Option<Bounds>,
}

/// What a [`Renderer`](super::Renderer) draws.
pub struct Scene {
    /// One for each model, in order.
    pub objects: Vec<Object>,
    /// At first, some ambient light and a sun above and behind the left shoulder of an eye on +z.
    pub lights: Vec<Light>,
    /// At first, none.
    pub fog: Option<Fog>,
    /// Whether the backdrop's horizon is the scene's, which tilts and sinks as the camera turns. At first it
    /// lies across the middle of the picture.
    pub outdoors: bool,
    pub(super) palette: Palette,
}

impl Scene {
    /// Fits a palette to some models and a backdrop. The DAC's first sixteen entries are left for text.
    ///
    /// # Panics
    /// If a triangle names a vertex that its mesh does not have.
    pub fn new(models: &[Model], backdrop: Backdrop) -> Scene {
        Scene::reserving(16, models, backdrop)
    }

    /// The same, with this many entries left for the program's own use.
    pub fn reserving(entries: u8, models: &[Model], backdrop: Backdrop) -> Scene {
        let (inks, skins) = skin::make(models);
        let mut skins = skins.into_iter();
        let object = |model: &Model| Object {
            transform: DMat4::IDENTITY,
            parts: model.meshes.iter().zip(&mut skins).map(|(mesh, skin)| Part::new(mesh, skin)).collect(),
            bounds: model.bounds(),
        };
        Scene {
            objects: models.iter().map(object).collect(),
            lights: vec![
                Light::Ambient(0.3),
                Light::Directional { from: DVec3::new(-0.5, 0.8, 0.7), strength: 0.8 },
            ],
            fog: None,
            outdoors: false,
            palette: Palette::fit(&inks, backdrop, entries),
        }
    }

    /// Its colours in the DAC's six bits, after the entries that are left.
    pub fn colors(&self) -> &[[u8; 3]] {
        &self.palette.dac
    }

    /// Loads its colours into the DAC.
    pub fn set_palette(&self, pc: &mut Pc) {
        video::set_colors(pc, self.palette.first, self.colors());
    }
}

impl Part {
    fn new(mesh: &Mesh, skin: Skin) -> Part {
        let Mesh { material, vertices, .. } = mesh;
        Part {
            name: mesh.name.clone(),
            transform: mesh.transform,
            level: mesh.level,
            material: *material,
            skin,
            bounds: mesh.bounds(),
            positions: [0, 1, 2].map(|axis| vertices.iter().map(|vertex| vertex.position[axis]).collect()),
            normals: [0, 1, 2].map(|axis| vertices.iter().map(|vertex| vertex.normal[axis]).collect()),
            uvs: vertices.iter().map(|vertex| material.uv_of(vertex)).collect(),
            triangles: mesh.triangles.clone(),
        }
    }
}
