//! Autodesk 3D Studio: the editor's meshes, which are stored where they stand, and their materials.

use std::collections::{BTreeMap, HashMap};

use foldhash::HashMapExt;
use glam::{Vec2, Vec3};

use super::{Loading, ModelError, check_indices, damaged};
use crate::kit::bytes::Bytes;
use crate::kit::three_d::{Material, Mesh, Vertex};

const CHUNK_HEADER: usize = 6;

const MAIN: u16 = 0x4D4D;
const EDITOR: u16 = 0x3D3D;
const OBJECT: u16 = 0x4000;
const TRIANGLE_MESH: u16 = 0x4100;
const POINTS: u16 = 0x4110;
const FACES: u16 = 0x4120;
const FACE_MATERIAL: u16 = 0x4130;
const TEXTURE_POINTS: u16 = 0x4140;
const MATERIAL: u16 = 0xAFFF;
const MATERIAL_NAME: u16 = 0xA000;
const DIFFUSE: u16 = 0xA020;
const TWO_SIDED: u16 = 0xA081;
const TEXTURE_MAP: u16 = 0xA200;
const MAP_NAME: u16 = 0xA300;
const MAP_U_SCALE: u16 = 0xA354;
const MAP_V_SCALE: u16 = 0xA356;
const MAP_U_OFFSET: u16 = 0xA358;
const MAP_V_OFFSET: u16 = 0xA35A;
const COLOR_FLOATS: u16 = 0x0010;
const COLOR_BYTES: u16 = 0x0011;

/// The chunks side by side in a chunk's body.
fn chunks(mut body: Bytes<'_>) -> Result<Vec<(u16, Bytes<'_>)>, ModelError> {
    let mut found = Vec::new();
    while !body.0.is_empty() {
        let (kind, length) = (body.u16()?, body.u32()? as usize);
        let length =
            length.checked_sub(CHUNK_HEADER).ok_or_else(|| damaged("a chunk is shorter than its header"))?;
        found.push((kind, Bytes(body.take(length)?)));
    }
    Ok(found)
}

fn only(wanted: u16, body: Bytes<'_>) -> Result<impl Iterator<Item = Bytes<'_>>, ModelError> {
    Ok(chunks(body)?.into_iter().filter_map(move |(kind, body)| (kind == wanted).then_some(body)))
}

pub fn read(file: &[u8], loading: &mut Loading) -> Result<(), ModelError> {
    let mut file = Bytes(file);
    if file.u16()? != MAIN {
        return Err(damaged("it does not begin as a 3DS file does"));
    }
    let length = (file.u32()? as usize).saturating_sub(CHUNK_HEADER);
    for editor in only(EDITOR, Bytes(file.take(length)?))? {
        let materials =
            only(MATERIAL, editor)?.map(|body| material(body, loading)).collect::<Result<_, _>>()?;
        for mut object in only(OBJECT, editor)? {
            let name = object.name()?;
            only(TRIANGLE_MESH, object)?.try_for_each(|body| mesh(&name, body, &materials, loading))?;
        }
    }
    Ok(())
}

fn material(body: Bytes, loading: &mut Loading) -> Result<(String, Material), ModelError> {
    let (mut name, mut material) = (String::new(), Material::default());
    for (kind, mut body) in chunks(body)? {
        match kind {
            MATERIAL_NAME => name = body.name()?,
            TWO_SIDED => material.two_sided = true,
            DIFFUSE | TEXTURE_MAP => {
                for (kind, mut body) in chunks(body)? {
                    match kind {
                        COLOR_FLOATS => material.color = body.floats()?.into(),
                        COLOR_BYTES => material.color = Vec3::from(body.array::<3>()?.map(f32::from)) / 255.0,
                        MAP_NAME => material.texture = loading.named_texture(&body.name()?),
                        MAP_U_SCALE => [material.tiling.x] = body.floats()?,
                        MAP_V_SCALE => [material.tiling.y] = body.floats()?,
                        MAP_U_OFFSET => [material.offset.x] = body.floats()?,
                        MAP_V_OFFSET => [material.offset.y] = body.floats()?,
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
    // A map takes the diffuse colour's place, and counts v from the bottom.
    material.color = if material.texture.is_some() { Vec3::ONE } else { material.color };
    material.offset.y = 1.0 - material.tiling.y - material.offset.y;
    Ok((name, material))
}

fn mesh(
    name: &str,
    body: Bytes,
    materials: &HashMap<String, Material>,
    loading: &mut Loading,
) -> Result<(), ModelError> {
    let (mut points, mut uvs, mut faces) = (Vec::new(), Vec::new(), Vec::new());
    let (mut groups, mut group_of) = (vec![Material::default()], HashMap::new());
    for (kind, mut body) in
        chunks(body)?.into_iter().filter(|(kind, _)| [POINTS, TEXTURE_POINTS, FACES].contains(kind))
    {
        for _ in 0..body.u16()? {
            match kind {
                // 3D Studio has z up.
                POINTS => points.push(body.floats().map(|[x, y, z]| Vec3::new(x, z, -y))?),
                TEXTURE_POINTS => uvs.push(body.floats().map(|[u, v]| Vec2::new(u, 1.0 - v))?),
                _ => {
                    let [a, b, c, _flags] = [body.u16()?, body.u16()?, body.u16()?, body.u16()?];
                    faces.push([a, b, c].map(u32::from));
                }
            }
        }
        for mut list in only(FACE_MATERIAL, if kind == FACES { body } else { Bytes(&[]) })? {
            groups.push(materials.get(&list.name()?).copied().unwrap_or_default());
            for _ in 0..list.u16()? {
                group_of.insert(usize::from(list.u16()?), groups.len() - 1);
            }
        }
    }
    check_indices(faces.as_flattened(), points.len())?;

    let mut parts = BTreeMap::new();
    for (place, face) in faces.into_iter().enumerate() {
        let group = group_of.get(&place).copied().unwrap_or(0);
        let empty = || {
            (Mesh { name: name.into(), material: groups[group], ..Mesh::default() }, foldhash::HashMap::new())
        };
        let (mesh, known) = parts.entry(group).or_insert_with(empty);
        let vertex = |at: u32| Vertex {
            position: points[at as usize],
            normal: Vec3::ZERO,
            uv: uvs.get(at as usize).copied().unwrap_or_default(),
        };
        mesh.add_welded(known, face.map(vertex));
    }
    parts.into_values().try_for_each(|(mesh, _)| loading.add(mesh))
}
