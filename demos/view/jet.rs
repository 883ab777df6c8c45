//! A jet fighter, lofted from cross-sections. It points along +z, and lengths are in metres.

use std::f32::consts::TAU;

use libm::{cosf, sincosf};
use mode13::kit::three_d::glam::{DMat4, DVec3, Vec2, Vec3};
use mode13::kit::three_d::{Material, Mesh, Model, Texture, Vertex};

use super::paint;

/// A body's cross-section: z, half its width, its top and its bottom.
type Ring = [f32; 4];
/// A wing's: how far out it is, the z of its leading edge, its chord and its thickness.
type Rib = [f32; 4];

#[rustfmt::skip]
const FUSELAGE: &[Ring] = &[
    [7.6, 0.0, -0.12, -0.12], [6.9, 0.27, 0.12, -0.32], [5.8, 0.52, 0.38, -0.44], [4.4, 0.68, 0.56, -0.48],
    [2.8, 0.82, 0.72, -0.50], [1.0, 1.00, 0.80, -0.62], [-1.0, 1.08, 0.74, -0.74], [-3.0, 1.04, 0.68, -0.74],
    [-4.8, 0.86, 0.64, -0.68], [-6.2, 0.62, 0.60, -0.60],
];
#[rustfmt::skip]
const CANOPY: &[Ring] = &[
    [5.3, 0.0, 0.40, 0.40], [4.7, 0.34, 0.88, 0.1], [3.8, 0.46, 1.24, 0.1], [2.8, 0.42, 1.22, 0.2], [1.2, 0.0, 0.74, 0.74],
];
#[rustfmt::skip]
const INTAKE: &[Ring] = &[
    [3.3, 0.64, -0.52, -1.20], [2.2, 0.72, -0.36, -1.26], [0.0, 0.76, -0.20, -1.18], [-2.5, 0.68, -0.10, -0.94], [-4.6, 0.40, -0.10, -0.60],
];
const DUCT: &[Ring] = &[[3.3, 0.64, -0.52, -1.20], [2.7, 0.0, -0.86, -0.86]];
const NOZZLE: &[Ring] = &[[-6.2, 0.62, 0.60, -0.60], [-6.8, 0.58, 0.57, -0.57], [-7.4, 0.44, 0.44, -0.44]];
const FLAME: &[Ring] = &[[-7.1, 0.0, 0.0, 0.0], [-7.4, 0.44, 0.44, -0.44]];
#[rustfmt::skip]
const MISSILE: &[Ring] = &[
    [1.6, 0.0, 0.0, 0.0], [1.3, 0.1, 0.1, -0.1], [0.8, 0.11, 0.11, -0.11], [-1.3, 0.11, 0.11, -0.11], [-1.4, 0.0, 0.0, 0.0],
];
#[rustfmt::skip]
const WING: &[Rib] = &[
    [0.55, 4.2, 7.6, 0.20], [1.05, 1.9, 5.3, 0.34], [1.45, 0.6, 4.0, 0.26], [4.7, -2.15, 1.15, 0.08], [4.75, -2.2, 1.1, 0.0],
];
const TAILPLANE: &[Rib] = &[[0.5, -3.9, 3.0, 0.2], [1.1, -4.6, 2.3, 0.14], [2.8, -6.1, 0.9, 0.0]];
const FIN: &[Rib] =
    &[[0.0, 0.0, 4.6, 0.3], [0.55, -1.5, 3.0, 0.22], [2.8, -3.8, 1.15, 0.06], [2.85, -3.85, 1.1, 0.0]];
const KEEL: &[Rib] = &[[0.0, 0.0, 1.5, 0.08], [0.75, -0.6, 0.9, 0.0]];
const MISSILE_FIN: &[Rib] = &[[-0.36, -1.15, 0.25, 0.0], [0.0, -0.75, 0.65, 0.04], [0.36, -1.15, 0.25, 0.0]];

/// The jet, with at least this many triangles if that is more than its plainest form has.
pub fn model(triangles: usize) -> Model {
    // The count grows with the square of the fineness.
    let per_unit = meshes(8.0).iter().map(|mesh| mesh.triangles.len()).sum::<usize>() as f32 / 64.0;
    let mut fineness = 0.97 * (triangles as f32 / per_unit).sqrt();
    let pictures = [
        ("fuselage", paint::fuselage()),
        ("wing", paint::wing()),
        ("fin", paint::fin()),
        ("nozzle", paint::nozzle()),
    ];
    let mut model = Model {
        meshes: meshes(fineness),
        textures: pictures.map(|(name, image)| Texture { name: name.into(), image }).into(),
    };
    while model.triangles() < triangles {
        fineness *= 1.001 * (triangles as f32 / model.triangles() as f32).sqrt();
        model.meshes = meshes(fineness);
    }
    model.meshes.iter_mut().for_each(Mesh::compute_normals);
    model
}

fn meshes(fineness: f32) -> Vec<Mesh> {
    let steps = |usual: f32, least: usize| ((usual * fineness).round() as usize).max(least);
    let textured =
        |texture| Material { color: Vec3::ONE, shine: 0.5, texture: Some(texture), ..Material::default() };
    let plain = |red, green, blue, shine| Material {
        color: Vec3::new(red, green, blue),
        shine,
        ..Material::default()
    };
    let body = |name, rings: &[Ring], round, material| {
        loft(name, (steps(round, 4), (rings.len() - 1) * steps(1.2, 1)), material, |u, v| ring(rings, u, v))
    };
    let wing = |name, ribs: &[Rib], size: Vec2, material| {
        loft(
            name,
            (2 * steps(size.y * 0.6, 2), (ribs.len() - 1) * steps(size.x * 0.3, 1)),
            material,
            |u, v| rib(ribs, size, u, v),
        )
    };
    let at = |level, [x, y, z]: [f64; 3], roll: f64, mesh| {
        let (sine, cosine) = libm::sincos(roll.to_radians());
        let turn = DMat4::from_cols(
            [cosine, sine, 0.0, 0.0].into(),
            [-sine, cosine, 0.0, 0.0].into(),
            DMat4::IDENTITY.z_axis,
            [x, y, z, 1.0].into(),
        );
        Mesh { level, transform: turn, ..mesh }
    };
    let (white, inside) = (plain(0.93, 0.93, 0.9, 0.4), |material| Material { two_sided: true, ..material });

    let mut meshes = vec![
        body("fuselage", FUSELAGE, 14.0, textured(0)),
        at(1, [0.0; 3], 0.0, body("canopy", CANOPY, 10.0, plain(0.55, 0.36, 0.1, 1.0))),
        at(1, [0.0; 3], 0.0, body("intake", INTAKE, 10.0, plain(0.76, 0.79, 0.81, 0.4))),
        at(2, [0.0; 3], 0.0, body("duct", DUCT, 10.0, inside(plain(0.08, 0.08, 0.1, 0.0)))),
        at(
            1,
            [0.0; 3],
            0.0,
            body(
                "nozzle",
                NOZZLE,
                14.0,
                Material { tiling: Vec2::new(14.0, 1.0), shine: 0.9, ..textured(3) },
            ),
        ),
        at(2, [0.0; 3], 0.0, body("flame", FLAME, 14.0, inside(plain(1.0, 0.5, 0.12, 1.0)))),
        at(1, [0.0, 0.5, -1.9], 90.0, wing("fin", FIN, Vec2::new(3.0, 5.0), textured(2))),
    ];
    for (name, side) in [("left", 1.0), ("right", -1.0)] {
        meshes.extend([
            Mesh {
                name: name.into(),
                level: 1,
                transform: DMat4::from_scale(DVec3::new(side, 1.0, 1.0)),
                ..Mesh::default()
            },
            at(2, [0.0, 0.05, 0.0], 0.0, wing("wing", WING, Vec2::new(5.0, 8.0), textured(1))),
            at(3, [4.83, 0.0, -2.3], 0.0, body("missile", MISSILE, 4.0, white)),
        ]);
        let fins = [45.0, 135.0].map(|roll| {
            at(4, [0.0; 3], roll, wing("missile fin", MISSILE_FIN, Vec2::ONE, plain(0.8, 0.2, 0.16, 0.3)))
        });
        meshes.extend(fins.into_iter().filter(|_| fineness > 0.6));
        meshes.extend([
            at(2, [0.0, 0.1, 0.0], -8.0, wing("tailplane", TAILPLANE, Vec2::new(6.0, 5.0), textured(1))),
            at(2, [0.6, -0.55, -3.2], -68.0, wing("keel", KEEL, Vec2::ONE, plain(0.41, 0.47, 0.55, 0.4))),
        ]);
    }
    meshes
}

/// The sections on each side of a place from 0 to 1, and how far it is between the middle two.
fn around(sections: &[[f32; 4]], along: f32) -> ([[f32; 4]; 4], f32) {
    let place = along * (sections.len() - 1) as f32;
    let first = (place as usize).min(sections.len() - 2);
    (
        [first.saturating_sub(1), first, first + 1, (first + 2).min(sections.len() - 1)]
            .map(|at| sections[at]),
        place - first as f32,
    )
}

/// Ellipses, joined by a Catmull-Rom spline.
fn ring(rings: &[Ring], u: f32, v: f32) -> (Vec3, Vec2) {
    let ([a, b, c, d], t) = around(rings, v);
    let spline = |i: usize| {
        b[i] + 0.5
            * t
            * (c[i] - a[i]
                + t * (2.0 * a[i] - 5.0 * b[i] + 4.0 * c[i] - d[i] + t * (3.0 * (b[i] - c[i]) + d[i] - a[i])))
    };
    let ([z, width, top, bottom], (sine, cosine)) = ([0, 1, 2, 3].map(spline), sincosf(TAU * u.fract()));
    let length = rings[0][0] - rings[rings.len() - 1][0];
    (
        Vec3::new(-width * sine, (top + bottom - (top - bottom) * cosine) / 2.0, z),
        Vec2::new(u, (rings[0][0] - z) / length),
    )
}

/// A round nose and a sharp trailing edge. `size` is the span and the chord that the texture covers.
fn rib(ribs: &[Rib], size: Vec2, u: f32, v: f32) -> (Vec3, Vec2) {
    let ([_, inner, outer, _], t) = around(ribs, v);
    let [x, leading, chord, thickness] = [0, 1, 2, 3].map(|i| inner[i] + (outer[i] - inner[i]) * t);
    let back = 0.5 + 0.5 * cosf(TAU * u);
    let y = 1.3 * thickness * back.sqrt() * (1.0 - back) * if u < 0.5 { 1.0 } else { -1.0 };
    let z = leading - chord * back;
    (Vec3::new(x, y, z), Vec2::new(x, ribs[0][1] - z) / size)
}

/// A grid of triangles over a surface.
fn loft(
    name: &str,
    (columns, rows): (usize, usize),
    material: Material,
    surface: impl Fn(f32, f32) -> (Vec3, Vec2),
) -> Mesh {
    let mut mesh = Mesh { name: name.into(), material, ..Mesh::default() };
    for row in 0..=rows {
        for column in 0..=columns {
            let (position, uv) = surface(column as f32 / columns as f32, row as f32 / rows as f32);
            mesh.vertices.push(Vertex { position, uv, ..Vertex::default() });
            if row > 0 && column > 0 {
                let (here, above) =
                    (mesh.vertices.len() as u32 - 1, (mesh.vertices.len() - columns) as u32 - 2);
                mesh.triangles.extend([[above - 1, above, here], [above - 1, here, here - 1]]);
            }
        }
    }
    mesh
}
