//! Model and picture files.

use std::path::PathBuf;
use std::{env, fs};

use mode13::capture::read_beside;
use mode13::demos::view::jet;
use mode13::kit::Rand;
use mode13::kit::image::Image;
use mode13::kit::three_d::glam::{DVec3, Vec2, Vec3};
use mode13::kit::three_d::{Mesh, Model, ModelError, Vertex};
use sha2::{Digest, Sha256};

use crate::load;

const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
                    f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf -5 -8 -4 -1\n";
const PLG: &str =
    "; a square\r\nsquare 4 1\r\n0 0 5\r\n2 0 5\r\n2 2 5\r\n0 2 5 # last\r\n\r\n0x102F 4 0 1 2 3\r\n\x1a";
const GLTF: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
    "nodes":[{"translation":[0,0,5],"children":[1]},{"mesh":0,"scale":[2,2,2]}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":5}]}],
    "accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],
    "bufferViews":[{"buffer":0,"byteLength":48}],"buffers":[{"byteLength":48,"uri":"a%20square.bin"}]}"#;
const SPARSE: &str =
    r#""sparse":{"count":0,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":0}}"#;

fn square_buffer() -> Vec<u8> {
    [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]
        .iter()
        .flat_map(|float| float.to_le_bytes())
        .collect()
}

fn three_ds() -> Vec<u8> {
    let chunk = |kind: u16, parts: &[&[u8]]| {
        [&kind.to_le_bytes()[..], &(6 + parts.concat().len() as u32).to_le_bytes(), &parts.concat()].concat()
    };
    let faces = chunk(0x4120, &[&[1, 0, 0, 0, 1, 0, 2, 0, 0, 0], &chunk(0x4130, &[b"red\0\x01\0\0\0"])]);
    let object =
        chunk(0x4000, &[b"one\0", &chunk(0x4100, &[&chunk(0x4110, &[&[4, 0], &square_buffer()]), &faces])]);
    let material =
        chunk(0xAFFF, &[&chunk(0xA000, &[b"red\0"]), &chunk(0xA020, &[&chunk(0x0011, &[&[255, 0, 0]])])]);
    chunk(0x4D4D, &[&chunk(0x3D3D, &[&object, &material])])
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vertex; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.vertices[corner as usize]))
}

/// Positive if a closed surface's triangles face outwards.
fn volume(mesh: &Mesh) -> f32 {
    let centre = mesh.bounds().unwrap().centre().as_vec3();
    corners(mesh)
        .map(|corners| corners.map(|corner| corner.position - centre))
        .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
        .sum()
}

#[test]
fn a_cube_without_normals_keeps_its_edges_however_it_was_saved() {
    let (clean, _) = load("cube.obj", CUBE.as_bytes(), &[]).unwrap();
    assert_eq!((clean.triangles(), clean.meshes[0].vertices.len()), (12, 24));
    assert!((volume(&clean.meshes[0]) - 1.0).abs() < 1e-6);
    assert!(clean.meshes[0].vertices.iter().all(|vertex| vertex.normal.dot(vertex.position - 0.5) == 0.5));
    let utf16: Vec<u8> = format!("\u{feff}{CUBE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", CUBE.replace('\n', " \r\n").replace(' ', "\t"));
    let commented = [b"# caf\xe9\n", CUBE.replace('\n', " # a note\n").as_bytes()].concat();
    for file in [
        utf16,
        windows.into_bytes(),
        CUBE.replace('\n', "\r").into_bytes(),
        CUBE.replace("f 1 4", "f 1 \\\n4").into_bytes(),
        commented,
        format!("{}\x1a", CUBE.trim_end()).into_bytes(),
    ] {
        assert_eq!(load("CUBE.OBJ", &file, &[]).unwrap().0, clean);
    }
}

#[test]
fn a_concave_polygon_is_filled_exactly() {
    let (model, _) =
        load("l.obj", b"v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6", &[]).unwrap();
    let areas: Vec<f32> = corners(&model.meshes[0])
        .map(|[a, b, c]| (b.position - a.position).cross(c.position - a.position).z / 2.0)
        .collect();
    assert!(areas.iter().all(|&area| area >= 0.0) && areas.iter().sum::<f32>() == 3.0, "{areas:?}");
}

#[test]
fn any_scale_and_origin_frame_alike() {
    for (scale, origin) in [(1e-20, 0.0), (1e20, 0.0), (1.0, 4e9)] {
        let far = origin + scale;
        let (model, _) =
            load("a.obj", format!("v {origin} 0 0\nv {far} 0 0\nv {far} {scale} 0\nf 1 2 3").as_bytes(), &[])
                .unwrap();
        let first = model.framing().transform_point3(model.points().next().unwrap());
        assert!(first.abs_diff_eq(DVec3::new(-1.0, -1.0, 0.0).normalize(), 1e-5), "{first}");
        assert_eq!(model.meshes[0].vertices[0].normal, Vec3::Z);
    }
}

#[test]
fn materials_bring_their_textures_and_a_missing_one_is_a_warning() {
    let obj = b"mtllib my paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3";
    let mtl = b"newmtl a\nKd 0 0 0\nmap_Kd -clamp off -s 2 4 1 -o 0.5 0 0 my wood.png\nnewmtl b\nKd 1 0.5 0\nmap_Kd gone.png";
    let wood = Image::from_fn(3, 2, |x, y| [x as u8, y as u8, 9]);
    let (model, warnings) =
        load("a.obj", obj, &[("my paint.mtl", mtl), ("my wood.png", &wood.to_png())]).unwrap();
    let [a, b] = [0, 1].map(|mesh| model.meshes[mesh].material);
    assert_eq!(
        (a.texture, a.color, a.tiling, a.offset.x, &model.textures[0].image),
        (Some(0), Vec3::ONE, Vec2::new(2.0, 4.0), 0.5, &wood)
    );
    assert_eq!((b.texture, b.color), (None, Vec3::new(1.0, 0.5, 0.0)));
    assert!(matches!(&warnings[..], [only] if only.contains("gone.png")));
}

#[test]
fn the_loose_ways_of_obj_exporters_lose_nothing() {
    let obj = b"mtllib a.mtl sub/b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25\nvn -1.#IND00 0 0\n\
                usemtl a\nf 1 2 3\nf 1/1/1 2/1/1 3/1/1\nusemtl b\nf 1 2 3\nusemtl c\nf 1 2 3";
    let dot = Image::from_fn(1, 1, |_, _| [1, 2, 3]).to_png();
    let files: [(&str, &[u8]); 3] = [
        ("a.mtl", b"newmtl a\nNs 10,5\nKd 0.5\nKs 1 0"),
        ("sub/b.mtl", b"newmtl b\nmap_Kd dot.png"),
        ("sub/dot.png", &dot),
    ];
    let (model, warnings) = load("a.obj", obj, &files).unwrap();
    let firsts: Vec<_> = corners(&model.meshes[0]).map(|[first, ..]| (first.uv.x, first.normal)).collect();
    assert_eq!(firsts, [(0.0, Vec3::Z), (0.25, Vec3::Z)]);
    assert_eq!(
        (model.meshes[0].material.color, model.meshes[1].material.texture),
        (Vec3::splat(0.5), Some(0))
    );
    assert!(matches!(&warnings[..], [only] if only.contains("material c")), "{warnings:?}");
}

#[test]
fn a_colour_is_read_however_it_was_typed_or_else_is_a_warning() {
    let with = |line: &str| {
        let (obj, mtl) = (format!("mtllib a.mtl\nusemtl a\n{CUBE}"), format!("newmtl a\n{line}"));
        let (model, warnings) = load("a.obj", obj.as_bytes(), &[("a.mtl", mtl.as_bytes())]).unwrap();
        (model.meshes[0].material.color, warnings)
    };
    for line in ["kd 1 0.5 0.25", "Kd 1 0.5 0.25 #orange", "Kd 1 0.5 0.25\x1a"] {
        assert_eq!(with(line), (Vec3::new(1.0, 0.5, 0.25), Vec::new()), "{line:?}");
    }
    assert!(matches!(&with("Kd 1 0,5 0").1[..], [only] if only.contains("1 0,5 0 in a.mtl")));
}

#[test]
fn a_gltf_may_have_an_empty_scene_and_images_that_are_no_use() {
    for image in ["{}", r#"{"bufferView":0}"#] {
        let textured = format!(
            r#"{{"name":"Empty"}}],"images":[{image}],"textures":[{{"source":0}}],
            "materials":[{{"pbrMetallicRoughness":{{"baseColorTexture":{{"index":0}}}}}}],"#
        );
        let file = GLTF
            .replacen("[0]}],", &format!("[0]}},{textured}"), 1)
            .replace("\"mode\"", "\"material\":0,\"mode\"");
        let (model, warnings) =
            load("a.gltf", file.as_bytes(), &[("a square.bin", &square_buffer())]).unwrap();
        assert_eq!((model.triangles(), warnings.len()), (2, 1));
    }
}

#[test]
fn each_format_puts_its_model_the_right_way_round() {
    let (buffer, red) = (square_buffer(), Vec3::X);
    for (name, file, triangles, max, color) in [
        ("a.plg", PLG.as_bytes(), 2, DVec3::new(2.0, 2.0, -5.0), red),
        ("a.gltf", GLTF.as_bytes(), 2, DVec3::new(2.0, 2.0, 5.0), Vec3::ONE),
        ("a.3ds", &three_ds(), 1, DVec3::new(1.0, 0.0, 0.0), red),
    ] {
        let (model, _) = load(name, file, &[("a square.bin", &buffer)]).unwrap();
        assert_eq!(
            (model.triangles(), model.bounds().unwrap().max, model.meshes.last().unwrap().material.color),
            (triangles, max, color),
            "{name}"
        );
    }
}

#[test]
fn szm_has_the_articles_header_and_brings_everything_back() {
    let model = jet::model(2000);
    let file = model.to_szm();
    assert_eq!(
        file[..29],
        [&b"SZM 00040001"[..], &[model.meshes.len() as u8, 0, 0, 0, 9, 0, 0, 0], b"fuselage\0"].concat()
    );
    let (again, warnings) = load("jet.szm", &file, &[]).unwrap();
    assert!(warnings.is_empty() && again.meshes.len() == model.meshes.len());
    let picture =
        |model: &Model, mesh: &Mesh| mesh.material.texture.map(|place| model.textures[place].clone());
    for (old, new) in model.meshes.iter().zip(&again.meshes) {
        assert!(
            corners(old).eq(corners(new)) && old.transform.abs_diff_eq(new.transform, 1e-6),
            "{}",
            old.name
        );
        assert_eq!(
            (old.level, old.material.color, old.material.tiling, picture(&model, old)),
            (new.level, new.material.color, new.material.tiling, picture(&again, new))
        );
    }
}

#[test]
fn an_szm_of_format_version_1_still_loads() {
    let (model, _) = load("cube.szm", include_bytes!("../golden/cube-1.szm"), &[]).unwrap();
    assert_eq!(
        (model.triangles(), model.textures[0].image.size(), model.bounds().unwrap().max),
        (12, (2, 2), DVec3::ONE)
    );
}

#[test]
fn the_jet_has_the_detail_asked_for_and_faces_outwards() {
    for detail in [600, 5000, 174_399] {
        let model = jet::model(detail);
        assert!((detail..detail * 5 / 4).contains(&model.triangles()), "{}", model.triangles());
        for mesh in model.meshes.iter().filter(|mesh| !mesh.triangles.is_empty() && !mesh.material.two_sided)
        {
            assert!(volume(mesh) > 0.0, "{}", mesh.name);
        }
    }
}

#[test]
fn bad_files_name_their_fault() {
    let error =
        |name, file: &[u8]| load(name, file, &[("a square.bin", &square_buffer())]).unwrap_err().to_string();
    let mut szm = load("a.obj", CUBE.as_bytes(), &[]).unwrap().0.to_szm();
    szm[12..16].fill(0xFF);
    for (found, wanted) in [
        (error("a.obj", b"v 0 0 0\nf 1 2 3"), "out of range"),
        (error("a.obj", b"v 0 0 0\nv 1 0"), "cut off"),
        (error("a.obj", b"v 0 \\\n0 0\nv 1,5 0 0\n"), "line 3, \"v 1,5 0 0\""),
        (error("a.obj", &CUBE.as_bytes()[..CUBE.len() - 7]), "cut off"),
        (error("a.obj", b"v 0 0 0"), "no triangles"),
        (error("a.obj", b"v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"), "not a number"),
        (error("a.stl", b""), "OBJ"),
        (error("a.plg", b"huge 4000000000 1\n0 0 0"), "cut off"),
        (error("a.plg", PLG.replace("2 3", "2 9").as_bytes()), "vertex 9"),
        (error("a.plg", b"huge 3 40000001\n"), "limit of 40 million"),
        (error("a.obj", &[b"f", &b" 1".repeat(40_000_003)[..]].concat()), "limit of 40 million"),
        (error("a.szm", &szm), "cut off"),
        (error("a.szm", b"SZM 00050001"), "version 00050001"),
        (
            error("a.gltf", GLTF.replace("\"count\":4", "\"count\":4000000000").as_bytes()),
            "more than its buffer",
        ),
        (error("a.gltf", GLTF.replace("\"mesh\":0", "\"children\":[0]").as_bytes()), "twice"),
        (
            error("a.gltf", GLTF.replace("\"count\"", &format!("{SPARSE},\"count\"")).as_bytes()),
            "accessor 0 is not supported",
        ),
        (error("a.obj", b"# C:\\3\\\nv 0 0\\\n0\nv 1,5 0 0\n"), "line 4, \"v 1,5 0 0\""),
        (error("a.gltf", GLTF.replace("%20", "").as_bytes()), "asquare.bin"),
    ] {
        assert!(found.contains(wanted), "{found:?} lacks {wanted:?}");
    }
}

#[test]
fn every_cut_is_noticed_and_no_damage_panics() {
    let (buffer, mut rand) = (square_buffer(), Rand::seeded(4));
    let szm = load("a.plg", PLG.as_bytes(), &[]).unwrap().0.to_szm();
    for (name, file) in [
        ("a.szm", &szm[..]),
        ("a.3ds", &three_ds()),
        ("a.gltf", GLTF.as_bytes()),
        ("a.plg", PLG.as_bytes()),
        ("a.obj", CUBE.as_bytes()),
    ] {
        for length in (0..file.len()).filter(|_| !matches!(name, "a.plg" | "a.obj")) {
            assert_eq!(
                load(name, &file[..length], &[]).unwrap_err(),
                ModelError::CutOff,
                "{name} at {length}"
            );
        }
        for _ in 0..3000 {
            let mut damaged = file.to_vec();
            damaged[usize::from(rand.rand()) % file.len()] =
                if rand.rand() < 16_384 { b'0' + (rand.rand() % 10) as u8 } else { rand.rand() as u8 };
            _ = load(name, &damaged, &[("a square.bin", &buffer)]);
        }
    }
}

/// 8x4 pixels of one colour, which a palette has as its last.
fn pcx(bits: u8, planes: u8, color: [u8; 3]) -> Vec<u8> {
    let mut header = [0; 128];
    header[..12].copy_from_slice(&[0x0A, 5, 1, bits, 0, 0, 0, 0, 7, 0, 3, 0]);
    header[16..64].copy_from_slice(&color.repeat(16));
    (header[65], header[66]) = (planes, bits);
    let levels = if (bits, planes) == (8, 3) { color.to_vec() } else { vec![0xFF; planes.into()] };
    let row: Vec<u8> = levels.into_iter().flat_map(|level| [0xC0 | bits, level]).collect();
    let palette =
        if (bits, planes) == (8, 1) { [vec![0x0C], color.repeat(256)].concat() } else { Vec::new() };
    [header.to_vec(), row.repeat(4), palette].concat()
}

#[test]
fn a_pcx_of_any_depth_has_its_colour_and_every_cut_is_noticed() {
    for (bits, planes) in [(1, 1), (2, 1), (4, 1), (1, 4), (8, 1), (8, 3)] {
        let color = if bits * planes == 1 { [255; 3] } else { [10, 20, 30] };
        let file = pcx(bits, planes, color);
        assert_eq!(Image::decode(&file).unwrap().pixels(), [color; 32], "{planes} planes of {bits}");
        for length in 0..file.len() {
            assert!(Image::decode(&file[..length]).is_err(), "{planes} planes of {bits}, at {length}");
        }
    }
    assert_eq!(Image::decode(&pcx(1, 4, [0; 3])[..140]).unwrap_err().to_string(), "it is cut off");
}

fn samples() -> PathBuf {
    env::var_os("MODE13_SAMPLES").expect("MODE13_SAMPLES is set").into()
}

/// The counts are assimp's, and the bounds trimesh's.
#[test]
#[ignore = "needs other people's models, in the folder that MODE13_SAMPLES names"]
fn real_files_of_models_have_their_known_triangles_and_bounds() {
    let spot = Some([[-0.4716, -0.7368, -0.6689], [0.4716, 0.9536, 1.049]]);
    for (name, triangles, meshes, bounds) in [
        ("spot/spot_triangulated.obj", 5856, 1, spot),
        ("spot/spot_quadrangulated.obj", 5856, 1, spot),
        ("spider/spider.obj", 1368, 19, Some([[-92.6552, -42.2338, -106.6912], [57.9362, 37.504, 86.6912]])),
        ("jeep/jeep1.3ds", 2032, 7, None),
        ("fels.3ds", 768, 1, None),
        ("flighthelmet/FlightHelmet.gltf", 94_722, 6, Some([[-0.2036, 0.0, -0.1715], [0.1629, 0.716, 0.2]])),
        ("Fox.glb", 576, 1, Some([[-12.5927, -0.1217, -88.095], [12.5927, 78.9072, 66.6249]])),
        ("kenney/character.glb", 550, 6, Some([[-0.6, 0.0, -0.3238], [0.6, 1.1, 0.3113]])),
    ] {
        let path = samples().join("models").join(name);
        let (model, warnings) =
            Model::load(name, &fs::read(&path).unwrap(), &mut |part| read_beside(&path, part)).unwrap();
        let drawn = model.meshes.iter().filter(|mesh| !mesh.triangles.is_empty()).count();
        assert_eq!((model.triangles(), drawn, warnings), (triangles, meshes, Vec::new()), "{name}");
        let found = model.bounds().unwrap();
        assert!(
            bounds.is_none_or(|[min, max]| found.min.abs_diff_eq(min.into(), 1e-4)
                && found.max.abs_diff_eq(max.into(), 1e-4)),
            "{name}: {found:?}"
        );
    }
}

/// The hashes are of the pixels that Pillow and FFmpeg decode.
#[test]
#[ignore = "needs other people's pictures, in the folder that MODE13_SAMPLES names"]
fn real_files_of_pictures_have_their_known_pixels() {
    for (name, hash) in [
        ("allegro.pcx", "fb5ed6da153ecfc0"),
        ("mysha.pcx", "6f7445e80b7468e1"),
        ("planet.pcx", "642d47f9c324e6ea"),
        ("mask.pcx", "5a905ced3050da4a"),
        ("sample.pcx", "cc52c11a41aa260d"),
        ("pal8.bmp", "0e623e8b8909b1f8"),
        ("pal8rle.bmp", "0e623e8b8909b1f8"),
        ("pal8topdown.bmp", "0e623e8b8909b1f8"),
        ("pal8w125.bmp", "1b8f23a68d74b9b6"),
        ("pal4.bmp", "6283ee921e858d17"),
        ("rgb24.bmp", "e2fb8640bc5fdb2c"),
    ] {
        let file = fs::read(samples().join("images").join(name)).unwrap();
        assert_eq!(
            &format!("{:x}", Sha256::digest(Image::decode(&file).unwrap().pixels().as_flattened()))[..16],
            hash,
            "{name}"
        );
        assert!(Image::decode(&file[..file.len() / 2]).is_err(), "half of {name}");
    }
}
