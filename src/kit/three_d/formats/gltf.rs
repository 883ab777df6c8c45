//! glTF 2.0 and GLB: the default scene at rest, with base colours and their textures.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::json::{Value, deserialize};
use gltf::mesh::Mode;
use gltf::{Semantic, buffer, image};

use super::{Loading, ModelError, damaged};
use crate::kit::bytes::Bytes;
use crate::kit::three_d::{Material, Mesh, Model, Vertex};

fn explain(error: gltf::Error) -> ModelError {
    match error {
        gltf::Error::Io(_)
        | gltf::Error::Binary(gltf::binary::Error::Length { .. } | gltf::binary::Error::ChunkLength { .. }) => {
            ModelError::CutOff
        }
        gltf::Error::Deserialize(error) if error.is_eof() => ModelError::CutOff,
        other => damaged(other),
    }
}

fn file_name(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()
}

fn resolve(uri: &str, loading: &mut Loading) -> io::Result<Vec<u8>> {
    match uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        Some((_, data)) => BASE64_STANDARD.decode(data).map_err(io::Error::other),
        None => (loading.fetch)(&file_name(uri)),
    }
}

/// The description, and a GLB's own buffer.
fn parse(file: &[u8]) -> Result<(gltf::json::Root, Option<Vec<u8>>), gltf::Error> {
    let glb = file.starts_with(b"glTF").then(|| gltf::Glb::from_slice(file)).transpose()?;
    let mut json: Value = deserialize::from_slice(glb.as_ref().map_or(file, |glb| &glb.json))?;
    // The library wants a list of nodes even from an empty scene.
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    scenes
        .filter_map(Value::as_object_mut)
        .for_each(|scene| _ = scene.entry("nodes").or_insert(Value::Array(Vec::new())));
    Ok((deserialize::from_value(json)?, glb.and_then(|glb| glb.bin).map(Vec::from)))
}

pub fn read(file: &[u8], loading: &mut Loading) -> Result<(), ModelError> {
    // The library takes a GLB's stated length on trust.
    if file.starts_with(b"glTF") && Bytes::at(file, 8).u32()? < 20 {
        return Err(ModelError::CutOff);
    }
    let (mut json, mut blob) =
        parse(file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file)).map_err(explain)?;
    if let Some(name) = json
        .extensions_required
        .iter()
        .find(|name| !name.starts_with("KHR_materials") && *name != "KHR_texture_transform")
    {
        return Err(ModelError::Unsupported(format!("the glTF extension {name}")));
    }
    json.extensions_required.clear();
    // The library's own check looks these up before it has checked them.
    let attributes =
        json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if attributes.into_iter().any(|accessor| accessor.value() >= json.accessors.len()) {
        return Err(damaged("a mesh has an index that is out of range"));
    }
    // It takes an image's source and type on trust too.
    for image in &mut json.images {
        image.uri.get_or_insert_default();
        image.mime_type.get_or_insert_with(|| gltf::json::image::MimeType("image/png".into()));
    }
    let document = gltf::Document::from_json(json).map_err(explain)?;

    let load = |buffer: gltf::Buffer| {
        let contents = match buffer.source() {
            buffer::Source::Bin => blob.take().unwrap_or_default(),
            buffer::Source::Uri(uri) => {
                resolve(uri, loading).map_err(|error| ModelError::Missing(format!("{uri:.80}: {error}")))?
            }
        };
        if contents.len() < buffer.length() { Err(ModelError::CutOff) } else { Ok(contents) }
    };
    let buffers: Vec<Vec<u8>> = document.buffers().map(load).collect::<Result<_, _>>()?;

    let scene = document.default_scene().or(document.scenes().next());
    let mut pending: Vec<_> = scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, 0)).collect();
    let mut seen = vec![false; document.nodes().len()];
    pending.reverse();
    while let Some((node, level)) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(damaged(format!("node {} is in the tree twice", node.index())));
        }
        let (name, transform) = (
            node.name().unwrap_or_default(),
            Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4(),
        );
        loading.add(Mesh { name: name.into(), level, transform, ..Mesh::default() })?;
        for part in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let mesh = Mesh { name: name.into(), level: level + 1, ..primitive(&part, &buffers, loading)? };
            loading.add(mesh)?;
        }
        pending.extend(node.children().collect::<Vec<_>>().into_iter().rev().map(|child| (child, level + 1)));
    }
    Ok(())
}

/// The library trusts an accessor's type and count.
fn check(
    accessor: Option<gltf::Accessor>,
    dimensions: Dimensions,
    types: &[DataType],
) -> Result<(), ModelError> {
    let Some(accessor) = accessor else { return Ok(()) };
    let Some(view) = accessor.view().filter(|_| {
        accessor.sparse().is_none()
            && accessor.dimensions() == dimensions
            && types.contains(&accessor.data_type())
    }) else {
        return Err(ModelError::Unsupported(format!("the encoding of accessor {}", accessor.index())));
    };
    let stride = view.stride().unwrap_or(accessor.size());
    let end = accessor.count().checked_sub(1).map(|last| {
        last.saturating_mul(stride).saturating_add(accessor.offset()).saturating_add(accessor.size())
    });
    let fits = stride >= accessor.size()
        && end.is_some_and(|end| end <= view.length())
        && view.offset().saturating_add(view.length()) <= view.buffer().length();
    if fits {
        Ok(())
    } else {
        Err(damaged(format!("accessor {} counts more than its buffer holds", accessor.index())))
    }
}

fn primitive(part: &gltf::Primitive, buffers: &[Vec<u8>], loading: &mut Loading) -> Result<Mesh, ModelError> {
    let (material, uv_set) = material(&part.material(), buffers, loading);
    check(part.get(&Semantic::Positions), Dimensions::Vec3, &[DataType::F32])?;
    check(part.get(&Semantic::Normals), Dimensions::Vec3, &[DataType::F32])?;
    check(
        part.get(&Semantic::TexCoords(uv_set)),
        Dimensions::Vec2,
        &[DataType::F32, DataType::U16, DataType::U8],
    )?;
    check(part.indices(), Dimensions::Scalar, &[DataType::U32, DataType::U16, DataType::U8])?;

    let reader = part.reader(|buffer| Some(&buffers[buffer.index()]));
    let positions = reader.read_positions().into_iter().flatten();
    let mut vertices: Vec<Vertex> =
        positions.map(|position| Vertex { position: position.into(), ..Vertex::default() }).collect();
    vertices
        .iter_mut()
        .zip(reader.read_normals().into_iter().flatten())
        .for_each(|(vertex, normal)| vertex.normal = normal.into());
    let uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
    vertices.iter_mut().zip(uvs).for_each(|(vertex, uv)| vertex.uv = uv.into());

    let corners: Vec<u32> = reader
        .read_indices()
        .map_or_else(|| (0..vertices.len() as u32).collect(), |indices| indices.into_u32().collect());
    if corners.len() > 3 * Model::MAX_TRIANGLES {
        return Err(ModelError::TooLarge);
    }
    let threes = corners.windows(3);
    let triangles = match part.mode() {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => threes
            .enumerate()
            .map(|(place, three)| [three[place % 2], three[1 - place % 2], three[2]])
            .collect(),
        Mode::TriangleFan => threes.map(|three| [corners[0], three[1], three[2]]).collect(),
        _ => Vec::new(),
    };
    Ok(Mesh { material, vertices, triangles, ..Mesh::default() })
}

/// Also returns which set of texture coordinates it uses.
fn material(source: &gltf::Material, buffers: &[Vec<u8>], loading: &mut Loading) -> (Material, u32) {
    let pbr = source.pbr_metallic_roughness();
    let mut material = Material {
        // glTF's colours are linear light.
        color: Vec3::from_slice(&pbr.base_color_factor()).map(|level| libm::powf(level, 1.0 / 2.2)),
        shine: 0.8 * (1.0 - pbr.roughness_factor()) + 0.1,
        two_sided: source.double_sided(),
        ..Material::default()
    };
    let Some(info) = pbr.base_color_texture() else { return (material, 0) };
    if let Some(transform) = info.texture_transform() {
        (material.tiling, material.offset) = (Vec2::from(transform.scale()), Vec2::from(transform.offset()));
    }
    let picture = info.texture().source();
    let unnamed = format!("image {}", picture.index());
    material.texture = match picture.source() {
        image::Source::Uri { uri, .. } if uri.starts_with("data:") => {
            loading.texture(&unnamed, |loading| resolve(uri, loading))
        }
        image::Source::Uri { uri, .. } => loading.named_texture(&file_name(uri)),
        image::Source::View { view, .. } => loading.texture(&unnamed, |_| {
            let bytes = buffers[view.buffer().index()]
                .get(view.offset()..view.offset().saturating_add(view.length()));
            bytes.map(<[u8]>::to_vec).ok_or(io::ErrorKind::UnexpectedEof.into())
        }),
    };
    (material, info.tex_coord())
}
