//! The land as tiles to draw. Each has a texture of its own, with the light and the shadows painted in.

use mode13::kit::image::Image;
use mode13::kit::three_d::glam::{DVec2, DVec3, Vec2, Vec3};
use mode13::kit::three_d::{Material, Mesh, Model, Texture, Vertex};

use crate::demos::flight::world::land::{CELL, CELLS, CROWN, Land, SEA_FLOOR, TILE, noise};

/// The way to the sun.
pub const SUN: DVec3 = DVec3::new(-0.56, 0.58, -0.59);
pub const TILE_SIDE: f64 = CELL * TILE as f64;
const TILES: i32 = CELLS / TILE;
const TEXELS: u32 = 128;

/// Which of the terrain's meshes each tile has: one from every height, and one from every other.
pub struct Tiles(Vec<[usize; 2]>);

impl Tiles {
    /// All the open sea is one tile.
    const SEA: [usize; 2] = [0, 0];

    pub fn mesh(&self, x: i32, z: i32, is_far: bool) -> usize {
        let is_on_map = (0..TILES).contains(&x) && (0..TILES).contains(&z);
        (if is_on_map { self.0[(z * TILES + x) as usize] } else { Tiles::SEA })[usize::from(is_far)]
    }
}

pub fn build(land: &Land) -> (Model, Tiles) {
    let mut model = Model::default();
    let mut add = |x: i32, z: i32, strides: &[i32]| {
        let origin = TILE_SIDE * DVec2::new(x.into(), z.into());
        let place =
            |u: u32, v: u32| origin + (DVec2::new(u.into(), v.into()) + 0.5) * TILE_SIDE / f64::from(TEXELS);
        let image = Image::from_fn(TEXELS, TEXELS, |u, v| paint(land, place(u, v)));
        let (first, texture) = (model.meshes.len(), model.textures.len());
        model.textures.push(Texture { name: format!("tile {x} {z}"), image });
        model.meshes.extend(strides.iter().map(|&stride| mesh(land, (x * TILE, z * TILE), stride, texture)));
        [first, model.meshes.len() - 1]
    };
    add(-1, -1, &[2]);
    let mut tile = |x: i32, z: i32| {
        let corners =
            (0..=TILE).flat_map(|dz| (0..=TILE).map(move |dx| land.corner(x * TILE + dx, z * TILE + dz)));
        match corners.fold(SEA_FLOOR, f64::max) {
            ..=SEA_FLOOR => Tiles::SEA,
            ..=0.0 => add(x, z, &[2]),
            _ => add(x, z, &[1, 2]),
        }
    };
    let tiles = (0..TILES * TILES).map(|place| tile(place % TILES, place / TILES)).collect();
    (model, Tiles(tiles))
}

fn mesh(land: &Land, (west, south): (i32, i32), stride: i32, texture: usize) -> Mesh {
    let material = Material { color: Vec3::ONE, shine: 0.0, texture: Some(texture), ..Material::default() };
    let (mut mesh, cells) = (Mesh { material, ..Mesh::default() }, TILE / stride);
    for (x, z) in (0..=cells).flat_map(|z| (0..=cells).map(move |x| (x * stride, z * stride))) {
        let position =
            DVec3::new(CELL * f64::from(x), land.corner(west + x, south + z).max(0.0), CELL * f64::from(z));
        // A hair inside the texture, so that its edge does not wrap round.
        let uv = 0.002 + Vec2::new(x as f32, z as f32) * 0.996 / TILE as f32;
        mesh.vertices.push(Vertex { position: position.as_vec3(), normal: Vec3::Y, uv });
        if x > 0 && z > 0 {
            let here = mesh.vertices.len() as u32 - 1;
            let below = here - cells as u32 - 1;
            mesh.triangles.extend([[below - 1, here, below], [below - 1, here - 1, here]]);
        }
    }
    mesh
}

fn rgb(red: u8, green: u8, blue: u8) -> DVec3 {
    [red, green, blue].map(f64::from).into()
}

/// From 0 to 1 as a value goes from one edge to the other.
fn blend(value: f64, from: f64, to: f64) -> f64 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

fn paint(land: &Land, at: DVec2) -> [u8; 3] {
    let (bed, fine) = (land.bed(at), noise(at / 10.0, 64) - 0.5);
    let height = bed + 9.0 * (noise(at / 55.0, 1024) - 0.5) * blend(bed, SEA_FLOOR, -20.0);
    let color = if height < 0.0 { water(at, -height, fine) } else { ground(land, at, height, fine) };
    color.to_array().map(|level| level as u8)
}

/// The waves repeat with the tiles.
fn water(at: DVec2, depth: f64, fine: f64) -> DVec3 {
    let waves = noise(at / DVec2::new(40.0, 20.0), 16) + 0.6 * noise(at / 160.0, 4) + 0.5 * fine;
    let shallows = rgb(96, 196, 188).lerp(rgb(40, 136, 168), blend(depth, 1.0, 14.0));
    let sea = shallows.lerp(rgb(26, 78, 136), blend(depth, 12.0, 36.0)) * (0.84 + 0.2 * waves);
    sea.lerp(rgb(228, 240, 240), blend(depth, 1.4, 0.3).max(0.5 * blend(waves, 1.42, 1.6)))
}

fn ground(land: &Land, at: DVec2, height: f64, fine: f64) -> DVec3 {
    let crags =
        |at: DVec2| (noise(at / 75.0, 1024) + 0.35 * noise(at / 26.0, 1024)) * (0.16 * height).min(26.0);
    let rise = |step: DVec2| {
        (land.bed(at + 40.0 * step) - land.bed(at - 40.0 * step)) / 80.0
            + (crags(at + 3.0 * step) - crags(at - 3.0 * step)) / 6.0
    };
    let normal = DVec3::new(-rise(DVec2::X), 1.0, -rise(DVec2::Y)).normalize();
    let patches = noise(at / 190.0, 1024) + 0.45 * noise(at / 42.0, 1024);

    let meadow = rgb(104, 152, 66).lerp(rgb(158, 164, 84), blend(noise(at / 310.0 + 9.0, 1024), 0.4, 0.8));
    let forest =
        blend(patches + 0.3 * fine, 0.78, 0.86) * blend(height, 190.0, 130.0) * blend(height, 8.0, 14.0);
    let color = meadow.lerp(rgb(44, 96, 50) * (1.0 + 0.9 * fine), forest);
    let color = color.lerp(rgb(222, 204, 148), blend(height, 6.0, 3.5));
    let color = color.lerp(rgb(138, 122, 104), blend(normal.y - height / 1500.0, 0.8, 0.68));
    let color = color.lerp(rgb(238, 242, 248), blend(height + 90.0 * patches, 375.0, 400.0));
    let color = color.lerp(
        rgb(150, 104, 80).lerp(rgb(92, 82, 84), blend(patches, 0.6, 0.9)),
        blend(at.distance(CROWN.into()) + 300.0 * patches, 1400.0, 1000.0),
    );

    let towards = DVec2::new(SUN.x, SUN.z);
    let blocked = |way: f64| land.bed(at + towards * way) - height - 0.6 * SUN.y * way;
    let shadow = blend([70.0, 160.0, 300.0].map(blocked).into_iter().fold(f64::MIN, f64::max), -6.0, 14.0);
    let light = 0.5 + 0.8 * normal.dot(SUN).max(0.0) * (1.0 - 0.8 * shadow);
    color * light * (1.0 + 0.14 * fine)
}
