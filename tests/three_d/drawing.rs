//! The rasterizer against a plain ray caster, against itself along shared edges, and against llvmpipe.

use mode13::kit::image::Image;
use mode13::kit::three_d::glam::{DMat4, DVec3, Vec2, Vec3};
use mode13::kit::three_d::{
    Backdrop, Camera, Fog, Light, Material, Mesh, Model, Renderer, Scene, Shading, Style, Texture, Vertex,
    Work,
};
use mode13::kit::{Rand, video};
use mode13::{Machine, Rgb, Time};

use crate::peers::{Turntable, build_llvmpipe, knot, llvmpipe};

const PLAIN: Style = Style {
    shading: Shading::Gouraud,
    textures: true,
    dither: false,
    z_buffer: true,
    cull_backs: true,
    mesh_boxes: false,
    object_boxes: false,
};

/// At the origin, looking along -z.
fn eye() -> Camera {
    Camera {
        position: DVec3::ZERO,
        target: DVec3::NEG_Z,
        up: DVec3::Y,
        half_height: 0.52,
        near: 0.1,
        far: f32::INFINITY,
    }
}

fn ray(pixel: usize) -> DVec3 {
    let (x, y) = ((pixel % 320) as f64 + 0.5, (pixel / 320) as f64 + 0.5);
    DVec3::new((x / 160.0 - 1.0) * 0.52 * 4.0 / 3.0, (1.0 - y / 100.0) * 0.52, -1.0)
}

/// What is on the screen once a guest has drawn the scene.
fn shown(scene: &Scene, camera: Camera, style: Style) -> (Vec<Rgb>, Work) {
    let (mut renderer, colors) = (Renderer::new(), scene.colors().to_vec());
    let work = renderer.draw(scene, &camera, style);
    let mut machine = Machine::with_guest(move |pc| {
        video::set_mode(pc, video::MODE_13H);
        video::set_colors(pc, 16, &colors);
        renderer.present(pc);
    });
    machine.step_until_exit(Time::from_secs(1)).unwrap();
    let palette = machine.frame().palette();
    (machine.frame().indices().into_iter().map(|index| palette[usize::from(index)]).collect(), work)
}

fn polygon(corners: &[Vec3], material: Material) -> Mesh {
    let vertices = corners
        .iter()
        .map(|&position| Vertex { position, normal: Vec3::Z, uv: Vec2::new(position.x, position.z) })
        .collect();
    let mut mesh = Mesh { vertices, material, ..Mesh::default() };
    mesh.add_polygon(&(0..corners.len() as u32).collect::<Vec<_>>());
    mesh
}

fn evenly_lit(meshes: Vec<Mesh>, textures: Vec<Texture>) -> Scene {
    let mut scene = Scene::new(&[Model { meshes, textures }], Backdrop::BLACK);
    scene.lights = vec![Light::Ambient(1.0)];
    scene
}

fn is_near(color: Rgb, wanted: Vec3, tolerance: f32) -> bool {
    Vec3::from([color.0, color.1, color.2].map(f32::from)).abs_diff_eq(255.0 * wanted, tolerance)
}

/// How far along a ray a triangle is hit, by Cramer's rule.
fn hit(ray: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(ray) / a.dot(b.cross(c)));
    let distance = weights.iter().sum::<f64>().recip();
    (weights.iter().all(|&weight| weight >= 0.0) && distance >= 0.1).then_some(distance)
}

#[test]
fn crossing_and_clipped_triangles_match_a_ray_caster() {
    let colors = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE, Vec3::new(1.0, 1.0, 0.0), Vec3::new(0.0, 1.0, 1.0)];
    for seed in 0..20 {
        let mut rand = Rand::seeded(seed);
        let mut point =
            || Vec3::from([(); 3].map(|()| f32::from(rand.rand()) / 4096.0 - 4.0)) - 2.5 * Vec3::Z;
        let triangles = colors.map(|_| [point(), point(), point()]);
        let meshes = triangles.iter().zip(colors).map(|(corners, color)| {
            polygon(corners, Material { color, two_sided: true, ..Material::default() })
        });
        let (picture, _) = shown(&evenly_lit(meshes.collect(), Vec::new()), eye(), PLAIN);
        let expected = |pixel| {
            let hits = triangles
                .iter()
                .zip(colors)
                .filter_map(|(corners, color)| Some((hit(ray(pixel), corners.map(DVec3::from))?, color)));
            hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::ZERO, |(_, color)| color)
        };
        // Corners are snapped to 1/32 of a pixel, so a few centres fall on the other side of an edge.
        let wrong = (0..64_000).filter(|&pixel| !is_near(picture[pixel], expected(pixel), 16.0)).count();
        assert!(wrong < 40, "seed {seed}: {wrong} pixels");
    }
}

#[test]
fn shared_edges_leave_no_gap_and_no_double_pixel() {
    for (seed, cells, jitter, tilt) in
        [(1, 7, 0.3, 0.0), (2, 64, 0.0, 0.0), (3, 300, 0.3, 0.0), (4, 9, 0.3, 0.7), (5, 90, 0.3, 0.9)]
    {
        // A sheet that covers the screen. Tilted, it also runs behind the eye and beyond the guard band.
        let (mut rand, mut sheet, side) =
            (Rand::seeded(seed), Mesh::default(), if tilt == 0.0 { 2.08 } else { 30.0 });
        for at in 0..(cells + 1) * (cells + 1) {
            let [x, y] = [at % (cells + 1), at / (cells + 1)].map(|place| {
                ((place as f32 + jitter * f32::from(rand.rand()) / 32_768.0) / cells as f32 - 0.5) * side
            });
            sheet.vertices.push(Vertex {
                position: Vec3::new(x, y, tilt * y - 1.0),
                normal: Vec3::Z,
                uv: Vec2::ZERO,
            });
            if at % (cells + 1) > 0 && at > cells {
                sheet.triangles.extend([[at - cells - 2, at - cells - 1, at], [at - cells - 2, at, at - 1]]);
            }
        }
        let (picture, work) =
            shown(&evenly_lit(vec![sheet], Vec::new()), eye(), Style { z_buffer: false, ..PLAIN });
        assert_eq!(
            (work.pixels, picture.iter().filter(|&&color| color == Rgb(0, 0, 0)).count()),
            (64_000, 0),
            "seed {seed}"
        );
    }
}

fn floor(material: Material) -> Mesh {
    polygon(
        &[[-9.0, -1.0, 2.0], [9.0, -1.0, 2.0], [9.0, -1.0, -9.0], [-9.0, -1.0, -9.0]].map(Vec3::from),
        material,
    )
}

#[test]
fn textures_are_in_true_perspective_with_tiling_and_offset() {
    let image = Image::from_fn(2, 2, |x, y| if x == y { [255, 0, 0] } else { [0, 0, 255] });
    let material = Material {
        color: Vec3::ONE,
        texture: Some(0),
        tiling: Vec2::new(0.5, 0.25),
        offset: Vec2::new(0.125, 0.0),
        ..Material::default()
    };
    let (picture, _) = shown(
        &evenly_lit(vec![floor(material)], vec![Texture { name: "checks".into(), image }]),
        eye(),
        PLAIN,
    );
    let expected = |pixel| {
        let spot = ray(pixel) / -ray(pixel).y;
        if ((spot.x + 0.25).floor() + (spot.z / 2.0).floor()) % 2.0 == 0.0 { Vec3::X } else { Vec3::Z }
    };
    assert!(
        (320 * 125..64_000).filter(|&pixel| !is_near(picture[pixel], expected(pixel), 16.0)).count() < 60
    );
}

#[test]
fn lights_and_fog_give_the_levels_that_their_formulas_do() {
    let corners = [[-0.01, -0.01, -2.0], [0.03, -0.01, -2.0], [-0.01, 0.03, -2.0]].map(Vec3::from);
    let mut scene = evenly_lit(
        vec![polygon(&corners, Material { color: Vec3::ONE, shine: 0.0, ..Material::default() })],
        Vec::new(),
    );
    for (light, fog, level) in [
        (Light::Directional { from: DVec3::new(3f64.sqrt(), 0.0, 1.0), strength: 1.0 }, None, 0.5),
        (Light::Directional { from: DVec3::NEG_Z, strength: 1.0 }, None, 0.0),
        (Light::Point { position: DVec3::ZERO, strength: 1.0, reach: 1.0 }, None, 0.2),
        (Light::Ambient(1.0), Some(Fog { start: 1.0, end: 5.0 }), 0.75),
    ] {
        for shading in [Shading::Gouraud, Shading::Flat] {
            (scene.lights, scene.fog) = (vec![light], fog);
            let color = shown(&scene, eye(), Style { shading, ..PLAIN }).0[99 * 320 + 160];
            assert!(is_near(color, Vec3::splat(level), 7.0), "{light:?}: {color:?}");
        }
    }
}

#[test]
fn meshes_out_of_view_and_faces_turned_away_are_culled_and_a_mirror_image_is_not() {
    let parent = Mesh { transform: DMat4::from_translation(DVec3::NEG_Z * 3.0), ..Mesh::default() };
    let mut scene = evenly_lit(
        vec![parent, Mesh { level: 1, ..polygon(&[Vec3::ZERO, Vec3::X, Vec3::Y], Material::default()) }],
        Vec::new(),
    );
    for (transform, cull_backs, in_view, drawn) in [
        (DMat4::IDENTITY, true, 1, true),
        (DMat4::from_scale(DVec3::new(-1.0, 1.0, 1.0)), true, 1, true),
        (DMat4::from_rotation_y(3.0), true, 1, false),
        (DMat4::from_rotation_y(3.0), false, 1, true),
        (DMat4::from_translation(DVec3::X * 2.2), true, 0, false),
        (DMat4::from_translation(DVec3::Z * 4.0), true, 0, false),
    ] {
        scene.objects[0].parts[1].transform = transform;
        let work = Renderer::new().draw(&scene, &eye(), Style { cull_backs, ..PLAIN });
        assert_eq!((work.triangles, work.pixels > 1000), (in_view, drawn), "{transform}");
    }
}

#[test]
fn no_camera_or_transform_however_absurd_panics() {
    let mut table = Turntable::new(&knot(20, 5), true);
    table.scene.fog = Some(Fog { start: 1.0, end: 1.0 });
    for scale in [0.0, 1e-30, 1e-3, 1.0, 1e6, 1e30, f64::INFINITY, f64::NAN] {
        for (distance, half_height) in
            [(0.0, 0.52), (1.0, 1e-9), (3.0, 0.0), (1e-9, 1e9), (f64::NAN, 0.52), (2.0, 0.52)]
        {
            for shading in [Shading::Gouraud, Shading::Wireframe] {
                table.scene.objects[0].transform = DMat4::from_scale(DVec3::splat(scale));
                let camera = Camera { half_height, ..Camera::orbiting(0.3, 0.3, distance) };
                let work =
                    Renderer::new().draw(&table.scene, &camera, Style { shading, mesh_boxes: true, ..PLAIN });
                assert!(work.rasterized <= 200);
            }
        }
    }
}

#[test]
#[ignore = "needs a C compiler and OSMesa"]
fn the_silhouette_is_llvmpipes() {
    let folder = tempfile::tempdir().unwrap();
    let peer = build_llvmpipe(folder.path()).unwrap();
    for (obj, frames) in [(knot(100, 10), 1), (knot(100, 10), 70), (knot(436, 100), 20)] {
        let (mut table, (_, theirs)) = (Turntable::new(&obj, false), llvmpipe(&peer, &obj, false, frames));
        table.turn_to(frames - 1);
        let (ours, _) = shown(&table.scene, table.camera, PLAIN);
        let covered: Vec<(bool, bool)> =
            ours.iter().zip(theirs.chunks(3)).map(|(ours, theirs)| (ours.1 > 0, theirs[1] > 0)).collect();
        let (both, differing) = (
            covered.iter().filter(|(a, b)| *a && *b).count(),
            covered.iter().filter(|(a, b)| a != b).count(),
        );
        assert!(both > 8000 && differing < 25, "{both} {differing}");
    }
}
