//! Wavefront OBJ, with its MTL materials.

use std::cell::RefCell;

use glam::{DMat4, DVec2, DVec3, Vec2, Vec3};
use tobj::LoadError;

use super::{Loading, ModelError, damaged, text};
use crate::kit::three_d::{Bounds, Material, Mesh, Vertex};

pub fn read(file: &[u8], loading: &mut Loading) -> Result<(), ModelError> {
    let options =
        tobj::LoadOptions { single_index: true, ignore_points: true, ignore_lines: true, triangulate: false };
    let shared = RefCell::new(&mut *loading);
    let library = |path: &std::path::Path| {
        let (name, mut loading) = (path.to_string_lossy(), shared.borrow_mut());
        let parse = |file: Vec<u8>| {
            tobj::load_mtl_buf(&mut statements(&file).as_bytes()).map_err(std::io::Error::other)
        };
        let materials = (loading.fetch)(&name).and_then(parse);
        Ok(materials
            .map_err(|error| {
                loading.warnings.push(format!("drawing without the materials in {name}: {error}"))
            })
            .unwrap_or_default())
    };
    let (objects, materials) =
        tobj::load_obj_buf(&mut statements(file).as_bytes(), &options, library).map_err(explain)?;
    let materials = materials.unwrap_or_default();

    // Far from the origin a 32-bit float has no digits left for the shape, so such a model is moved.
    let positions = objects
        .iter()
        .flat_map(|object| object.mesh.positions.as_chunks().0.iter().map(|&point| DVec3::from(point)));
    let is_far = |bounds: &Bounds| bounds.centre().length() > 16.0 * bounds.min.distance(bounds.max);
    let origin = Bounds::around(positions).filter(is_far).map_or(DVec3::ZERO, |bounds| bounds.centre());

    for tobj::Model { name, mesh: source } in objects {
        let (normals, uvs) = (source.normals.as_chunks().0, source.texcoords.as_chunks().0);
        let positions = source.positions.as_chunks().0;
        let vertex = |(place, &position): (usize, &[f64; 3])| Vertex {
            position: (DVec3::from(position) - origin).as_vec3(),
            normal: normals
                .get(place)
                .filter(|_| normals.len() == positions.len())
                .map_or(Vec3::ZERO, |&normal| DVec3::from(normal).as_vec3()),
            uv: uvs.get(place).map_or(Vec2::ZERO, |&[u, v]| DVec2::new(u, 1.0 - v).as_vec2()),
        };
        let material = source
            .material_id
            .and_then(|id| materials.get(id))
            .map(|source| material(source, loading))
            .unwrap_or_default();
        let vertices = positions.iter().enumerate().map(vertex).collect();
        let mut mesh =
            Mesh { name, transform: DMat4::from_translation(origin), material, vertices, ..Mesh::default() };
        let mut corners = &source.indices[..];
        // No sizes are listed if every face is a triangle.
        for size in source.face_arities.iter().copied().chain(std::iter::repeat(3)) {
            let Some(polygon) = corners.split_off(..size as usize) else { break };
            mesh.add_polygon(polygon);
        }
        loading.add(mesh)?;
    }
    Ok(())
}

/// The library knows neither lines that go on after a backslash nor comments after a statement.
fn statements(file: &[u8]) -> String {
    let joined = text(file).replace(" \\\n", " ");
    joined
        .lines()
        .flat_map(|line| [line.split_once(" # ").map_or(line, |(statement, _)| statement), "\n"])
        .collect()
}

fn explain(error: LoadError) -> ModelError {
    match error {
        LoadError::FaceVertexOutOfBounds
        | LoadError::FaceTexCoordOutOfBounds
        | LoadError::FaceNormalOutOfBounds => damaged("a face has an index that is out of range"),
        other => damaged(format!("a line is cut off or wrong ({other})")),
    }
}

fn material(source: &tobj::Material, loading: &mut Loading) -> Material {
    let mut material = Material::default();
    if let Some(statement) = &source.diffuse_texture {
        let name = texture_options(statement, &mut material);
        material.texture = loading.named_texture(name);
    }
    // Exporters write any colour beside a texture, and mean the texture alone.
    material.color = match material.texture {
        Some(_) => Vec3::ONE,
        None => source.diffuse.map_or(material.color, |color| DVec3::from(color).as_vec3()),
    };
    material.shine = source.specular.map_or(material.shine, |color| DVec3::from(color).max_element() as f32);
    material
}

/// Takes the options off the front of a `map_Kd` statement, and returns the file's name.
fn texture_options<'a>(mut statement: &'a str, material: &mut Material) -> &'a str {
    let split =
        |text: &'a str| text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
    let (mut scale, mut shift) = (Vec2::ONE, Vec2::ZERO);
    while let Some((option, rest)) = split(statement).filter(|(word, _)| word.starts_with('-')) {
        statement = rest;
        let mut values = Vec::new();
        while let Some((word, rest)) =
            split(statement).filter(|(word, _)| values.is_empty() || word.parse::<f32>().is_ok())
        {
            values.push(word.parse().unwrap_or(0.0));
            statement = rest;
        }
        let pair = |old: Vec2| {
            Vec2::new(values.first().copied().unwrap_or(old.x), values.get(1).copied().unwrap_or(old.y))
        };
        match option {
            "-s" => scale = pair(scale),
            "-o" => shift = pair(shift),
            _ => {}
        }
    }
    // OBJ counts v from the bottom.
    (material.tiling, material.offset) = (scale, Vec2::new(shift.x, 1.0 - scale.y - shift.y));
    statement.trim_matches('"')
}
