//! A model: a tree of meshes, each with a transform and a material.
//!
//! Space is right-handed with y up. A triangle's front is the side from which its corners go round
//! anticlockwise, and a texture's (0, 0) is its top left.

use glam::{DMat4, DVec3, Vec2, Vec3};

use crate::kit::image::Image;

/// A corner of one or more triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// Where it is, in its mesh's own space.
    pub position: Vec3,
    /// The way that the surface faces there, of length 1.
    pub normal: Vec3,
    /// Where it is on the texture.
    pub uv: Vec2,
}

/// What a mesh looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Red, green and blue from 0 to 1, as the screen shows them. A texture is multiplied by it.
    pub color: Vec3,
    /// How bright its highlights are, from 0 to 1.
    pub shine: f32,
    /// One of the model's [textures](Model::textures).
    pub texture: Option<usize>,
    /// What texture coordinates are multiplied by.
    pub tiling: Vec2,
    /// What is then added to them.
    pub offset: Vec2,
    /// Whether the backs of its triangles are drawn too.
    pub two_sided: bool,
}

impl Material {
    /// Where a vertex is on the texture, after tiling and offset.
    pub(super) fn uv_of(&self, vertex: &Vertex) -> Vec2 {
        vertex.uv * self.tiling + self.offset
    }
}

impl Default for Material {
    fn default() -> Material {
        Material {
            color: Vec3::splat(0.8),
            shine: 0.3,
            texture: None,
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            two_sided: false,
        }
    }
}

/// Triangles that share a material and move together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Its name, which may be empty.
    pub name: String,
    /// How deep it is in the tree. Its parent is the nearest mesh before it with a lower level.
    pub level: u32,
    /// From its own space to its parent's.
    pub transform: DMat4,
    /// What it looks like.
    pub material: Material,
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three places in `vertices` each.
    pub triangles: Vec<[u32; 3]>,
}

/// A picture that is laid on meshes.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// What the model's file called it.
    pub name: String,
    /// The picture.
    pub image: Image,
}

/// Meshes and their textures.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// Each parent, and then its children.
    pub meshes: Vec<Mesh>,
    /// The textures.
    pub textures: Vec<Texture>,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least x, y and z.
    pub min: DVec3,
    /// The greatest.
    pub max: DVec3,
}

impl Bounds {
    /// The smallest box round some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Bounds> {
        let boxes = points.into_iter().map(|point| Bounds { min: point, max: point });
        boxes.reduce(|all, one| Bounds { min: all.min.min(one.min), max: all.max.max(one.max) })
    }

    /// The middle.
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The corners. Bits 0, 1 and 2 of a corner's number say that it has the greatest x, y and z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|corner| {
            DVec3::select([1, 2, 4].map(|bit| corner & bit != 0).into(), self.max, self.min)
        })
    }
}

impl Mesh {
    /// The box round it, in its own space.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.vertices.iter().map(|vertex| vertex.position.as_dvec3()))
    }
}

/// Follows a tree of levels and transforms down, giving each one's transform into the space of the root.
pub(super) fn placements(tree: impl Iterator<Item = (u32, DMat4)>) -> impl Iterator<Item = DMat4> {
    let mut ancestors: Vec<(u32, DMat4)> = Vec::new();
    tree.map(move |(level, transform)| {
        while ancestors.pop_if(|(above, _)| *above >= level).is_some() {}
        let placement = ancestors.last().map_or(transform, |(_, parent)| *parent * transform);
        ancestors.push((level, placement));
        placement
    })
}

impl Model {
    /// The most triangles that a file may have.
    pub const MAX_TRIANGLES: usize = 40_000_000;

    /// How many triangles it has.
    pub fn triangles(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.triangles.len()).sum()
    }

    /// Every vertex, in the model's space.
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        let placed =
            self.meshes.iter().zip(placements(self.meshes.iter().map(|mesh| (mesh.level, mesh.transform))));
        placed.flat_map(|(mesh, place)| {
            mesh.vertices.iter().map(move |vertex| place.transform_point3(vertex.position.as_dvec3()))
        })
    }

    /// The box round it.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.points())
    }

    /// The transform that centres it in a sphere of radius 1.
    pub fn framing(&self) -> DMat4 {
        let centre = self.bounds().map_or(DVec3::ZERO, |bounds| bounds.centre());
        let radius = self.points().map(|point| point.distance(centre)).fold(0.0, f64::max);
        DMat4::from_scale(DVec3::splat(if radius > 0.0 { radius.recip() } else { 1.0 }))
            * DMat4::from_translation(-centre)
    }
}
