//! Models of a few dozen triangles each. They point along +z, and their middle is what shots are aimed at.

use std::f32::consts::TAU;

use mode13::kit::three_d::glam::{DMat4, Vec3};
use mode13::kit::three_d::{Material, Mesh, Model, Vertex};

use crate::demos::flight::world::enemy::Kind;

type Color = [u8; 3];
const CONCRETE: Color = [186, 182, 170];
const STEEL: Color = [96, 102, 116];
const SOOT: Color = [46, 46, 56];
const WHITE: Color = [240, 240, 236];
const RED: Color = [226, 48, 36];
const AMBER: Color = [255, 176, 32];
const VIOLET: Color = [170, 72, 226];

fn mesh(color: Color, two_sided: bool, points: impl Iterator<Item = Vec3>) -> Mesh {
    let material =
        Material { color: Vec3::from(color.map(f32::from)) / 255.0, two_sided, ..Material::default() };
    let vertices = points.map(|position| Vertex { position, ..Vertex::default() }).collect();
    Mesh { material, vertices, ..Mesh::default() }
}

/// A flat sheet that is seen from both sides.
fn plate(color: Color, corners: &[[f32; 3]]) -> Mesh {
    let mut mesh = mesh(color, true, corners.iter().map(|&corner| corner.into()));
    mesh.add_polygon(&(0..corners.len() as u32).collect::<Vec<_>>());
    mesh
}

/// A solid turned about the y axis from radii and heights, bottom first, and then moved by `place`.
fn turned(color: Color, sides: u32, outline: &[(f32, f32)], place: impl Fn(Vec3) -> Vec3) -> Mesh {
    let ring = |&(radius, y): &(f32, f32)| {
        let corner = move |side| libm::sincosf(TAU * (side as f32 + 0.5) / sides as f32);
        (0..if radius > 0.0 { sides } else { 1 })
            .map(corner)
            .map(move |(x, z)| Vec3::new(radius * x, y, radius * z))
    };
    let (mut mesh, mut first) = (mesh(color, false, outline.iter().flat_map(ring).map(place)), 0);
    for pair in outline.windows(2) {
        let [lower, upper] = [0, 1].map(|end| ring(&pair[end]).count() as u32);
        for side in 0..sides {
            let ([a, b], [c, d]) = (
                [side, side + 1].map(|side| first + side % lower),
                [side + 1, side].map(|side| first + lower + side % upper),
            );
            mesh.triangles.extend([[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c));
        }
        first += lower;
    }
    mesh
}

fn at(x: f32, y: f32, z: f32) -> impl Fn(Vec3) -> Vec3 {
    move |point| point + Vec3::new(x, y, z)
}

/// Lays the axis along +z, raised by this slope, and then moves it.
fn pointing(slope: f32, x: f32, y: f32, z: f32) -> impl Fn(Vec3) -> Vec3 {
    move |point| Vec3::new(x - point.x, y + point.z + slope * point.y, z + point.y)
}

fn model(mut meshes: Vec<Mesh>) -> Model {
    meshes.iter_mut().for_each(Mesh::compute_normals);
    Model { meshes, textures: Vec::new() }
}

/// An aircraft 15 metres long, times `scale`.
fn dart(body: Color, wings: Color, fin: Color, scale: f64) -> Model {
    let mut model = model(vec![
        turned(body, 4, &[(0.0, -6.5), (1.5, -4.5), (1.3, 2.0), (0.0, 8.0)], pointing(0.0, 0.0, 0.0, 0.0)),
        plate(wings, &[[0.0, 0.0, 4.0], [7.0, 0.0, -5.0], [0.0, 0.0, -3.5], [-7.0, 0.0, -5.0]]),
        plate(fin, &[[0.0, 1.0, -1.5], [0.0, 4.2, -6.8], [0.0, 1.0, -5.5]]),
    ]);
    model.meshes.iter_mut().for_each(|mesh| mesh.transform = DMat4::from_scale([scale; 3].into()));
    model
}

pub fn plain_jet() -> Model {
    dart([176, 186, 196], [84, 98, 120], RED, 0.85)
}

pub fn shadow() -> Model {
    model(vec![plate(
        [20, 34, 40],
        &[[0.0, 0.0, 8.0], [5.0, 0.0, -5.0], [0.0, 0.0, -3.0], [-5.0, 0.0, -5.0]],
    )])
}

/// Buildings go well below the ground, so that none floats on a slope.
pub fn enemy(kind: Kind) -> Model {
    let here = || at(0.0, 0.0, 0.0);
    let long = |y, z| move |point: Vec3| point * Vec3::new(1.0, 1.0, 3.6) + Vec3::new(0.0, y, z);
    model(match kind {
        Kind::Drone => return dart(SOOT, RED, SOOT, 2.1),
        Kind::Hunter => return dart(AMBER, SOOT, AMBER, 2.4),
        Kind::Radar => vec![
            turned(CONCRETE, 4, &[(20.0, -40.0), (6.0, 4.0), (0.0, 10.0)], here()),
            turned(WHITE, 6, &[(0.0, -5.0), (21.0, 5.0), (0.0, 1.0)], pointing(0.4, 0.0, 16.0, 0.0)),
            plate(RED, &[[0.0, 20.0, 0.0], [0.0, 12.0, 0.0], [0.0, 24.0, 20.0]]),
        ],
        Kind::Tanks => [(WHITE, -19.0, -10.0), (WHITE, 19.0, -10.0), (RED, 0.0, 22.0)]
            .map(|(color, x, z)| turned(color, 6, &[(16.0, -40.0), (16.0, 2.0), (0.0, 9.0)], at(x, 0.0, z)))
            .into(),
        Kind::Flak => vec![
            turned(CONCRETE, 5, &[(22.0, -28.0), (12.0, -2.0), (0.0, 5.0)], here()),
            turned(SOOT, 3, &[(3.5, 0.0), (0.0, 30.0)], pointing(0.6, 0.0, 0.0, 0.0)),
        ],
        Kind::Launcher => vec![
            turned(STEEL, 4, &[(27.0, -32.0), (19.0, -6.0), (0.0, -2.0)], here()),
            turned(WHITE, 3, &[(4.5, -12.0), (4.5, 12.0), (0.0, 22.0)], pointing(0.8, -8.0, 6.0, 0.0)),
            turned(RED, 3, &[(4.5, -12.0), (4.5, 12.0), (0.0, 22.0)], pointing(0.8, 8.0, 6.0, 0.0)),
        ],
        Kind::Ship => vec![
            turned(STEEL, 6, &[(11.0, -9.0), (16.0, 2.0), (0.0, 2.0)], long(0.0, 0.0)),
            turned(WHITE, 4, &[(8.0, 2.0), (6.0, 14.0), (0.0, 15.0)], long(0.0, -6.0)),
            turned(RED, 4, &[(6.0, 12.0), (0.0, 36.0)], at(0.0, 0.0, -8.0)),
        ],
        Kind::Pylon => vec![
            turned(CONCRETE, 3, &[(26.0, -40.0), (0.0, 26.0)], here()),
            turned(VIOLET, 4, &[(0.0, 12.0), (17.0, 36.0), (0.0, 66.0)], here()),
        ],
        Kind::Core => vec![
            turned(STEEL, 6, &[(80.0, -62.0), (26.0, -24.0), (0.0, 0.0)], here()),
            turned(RED, 6, &[(0.0, -26.0), (56.0, 8.0), (56.0, 26.0)], here()),
            turned(SOOT, 6, &[(0.0, 24.0), (70.0, 26.0), (22.0, 62.0), (0.0, 130.0)], here()),
        ],
    })
}
