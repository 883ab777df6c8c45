//! Mesa's llvmpipe as a peer, and the same scene for our engine. It needs a C compiler and OSMesa.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use mode13::kit::image::Image;
use mode13::kit::three_d::glam::{DMat4, DVec3, Vec3};
use mode13::kit::three_d::{Backdrop, Camera, Light, Model, Scene, Texture};

/// A trefoil knot as OBJ, with `2 * rings * sides` triangles.
pub fn knot(rings: usize, sides: usize) -> String {
    let centre = |t: f64| {
        DVec3::new((2.0 * t).cos(), (2.0 * t).sin(), 0.0) * (2.0 + (3.0 * t).cos())
            - DVec3::Z * (3.0 * t).sin()
    };
    let (mut vertices, mut faces) = (String::new(), String::new());
    for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let (t, s) = (TAU * ring as f64 / rings as f64, TAU * side as f64 / sides as f64);
        let along = (centre(t + 1e-4) - centre(t)).normalize();
        let out = along.cross(DVec3::Z).normalize();
        let DVec3 { x, y, z } = centre(t) + (out * s.cos() + along.cross(out) * s.sin()) / 2.0;
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(i, j)| (ring + i) % rings * sides + (side + j) % sides + 1);
        writeln!(vertices, "v {x:.6} {y:.6} {z:.6}").unwrap();
        writeln!(faces, "f {a} {b} {c}\nf {a} {c} {d}").unwrap();
    }
    vertices + &faces
}

pub fn build_llvmpipe(folder: &Path) -> Option<PathBuf> {
    let (source, program) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/llvmpipe.c"), folder.join("llvmpipe"));
    let built = Command::new("cc").args(["-O2", source, "-lOSMesa", "-lm", "-o"]).arg(&program).status();
    built.ok()?.success().then_some(program)
}

/// Draws this many frames on one thread. Returns the CPU milliseconds for each, and the last as RGB.
pub fn llvmpipe(program: &Path, obj: &str, textured: bool, frames: usize) -> (f64, Vec<u8>) {
    let (model, picture) = (program.with_extension("obj"), program.with_extension("ppm"));
    std::fs::write(&model, obj).unwrap();
    let mut command = Command::new(program);
    command
        .arg(model)
        .arg(frames.to_string())
        .arg(&picture)
        .env("LP_NUM_THREADS", "0")
        .envs(textured.then_some(("TEXTURED", "1")));
    let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let mut ppm = std::fs::read(picture).unwrap();
    (report.split(' ').rev().nth(4).unwrap().parse().unwrap(), ppm.split_off(ppm.len() - 3 * 64_000))
}

/// What llvmpipe.c draws, for our engine.
pub struct Turntable {
    pub scene: Scene,
    pub camera: Camera,
    framing: DMat4,
}

impl Turntable {
    pub fn new(obj: &str, textured: bool) -> Turntable {
        let (mut model, _) = Model::load("model.obj", obj.as_bytes(), &mut |_| Ok(Vec::new())).unwrap();
        let framing = model.framing();
        if textured {
            model.textures.push(Texture {
                name: "pattern".into(),
                image: Image::from_fn(256, 256, |x, y| [x as u8, (x ^ y) as u8, y as u8]),
            });
            for mesh in &mut model.meshes {
                (mesh.material.texture, mesh.material.color) = (Some(0), Vec3::ONE);
                mesh.vertices.iter_mut().for_each(|vertex| {
                    vertex.uv = framing.transform_point3(vertex.position.into()).truncate().as_vec2()
                });
            }
        }
        let mut scene = Scene::new(&[model], Backdrop::BLACK);
        scene.lights = vec![Light::Ambient(0.1), Light::Directional { from: DVec3::Z, strength: 0.9 }];
        Turntable { scene, camera: Camera { near: 1.0, ..Camera::orbiting(0.0, 0.0, 2.2) }, framing }
    }

    pub fn turn_to(&mut self, frame: usize) {
        self.scene.objects[0].transform = DMat4::from_rotation_y((frame as f64).to_radians()) * self.framing;
    }
}
