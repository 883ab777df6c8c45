//! SZM. The header and a mesh's fields are those of the article that introduced it; the vertex, material
//! and box records, and the textures at the end, are ours. docs/models.md has the layout.

use std::collections::HashMap;

use foldhash::HashMapExt;
use glam::{Mat4, Vec2, Vec3};

use super::{Loading, ModelError, damaged};
use crate::kit::bytes::{Bytes, Short};
use crate::kit::three_d::{Bounds, Material, Mesh, Model, Vertex};

const SIGNATURE: &[u8; 4] = b"SZM ";
const VERSION: &[u8; 8] = b"00040001";
const TEXTURES: &[u8; 4] = b"TEX1";
const TWO_SIDED: u32 = 1;
/// Eight corners, and then the greatest and the least of them.
const BOX_FLOATS: usize = 30;

pub fn write(model: &Model) -> Vec<u8> {
    let mut file = Writer([&SIGNATURE[..], VERSION].concat());
    file.count(model.meshes.len());
    // Meshes find their textures by name, so no two may share one.
    let texture_name = |place: usize| {
        let name = &model.textures[place].name;
        let is_clear =
            !name.is_empty() && model.textures[..place].iter().all(|earlier| earlier.name != *name);
        if is_clear { name.clone() } else { format!("{name}#{place}") }
    };
    for (id, mesh) in model.meshes.iter().enumerate() {
        let Material { color, shine, texture, tiling, offset, two_sided } = mesh.material;
        file.name(&mesh.name);
        file.name(&texture.map(texture_name).unwrap_or_default());
        file.floats([tiling.x, tiling.y, offset.x, offset.y]);
        file.floats(mesh.transform.as_mat4().to_cols_array());
        file.count(3 * mesh.triangles.len());
        mesh.triangles
            .as_flattened()
            .iter()
            .for_each(|&corner| file.floats(mesh.vertices[corner as usize].to_array()));
        file.floats(color.extend(shine).to_array());
        file.count(if two_sided { TWO_SIDED as usize } else { 0 });
        let bounds = mesh.bounds();
        file.count(bounds.is_some().into());
        let bounds = bounds.unwrap_or(Bounds { min: Default::default(), max: Default::default() });
        bounds
            .corners()
            .into_iter()
            .chain([bounds.max, bounds.min])
            .for_each(|corner| file.floats(corner.as_vec3().to_array()));
        file.count(id);
        file.count(mesh.level as usize);
    }
    file.0.extend(TEXTURES);
    file.count(model.textures.len());
    for (place, texture) in model.textures.iter().enumerate() {
        file.name(&texture_name(place));
        file.sized(&texture.image.to_png());
    }
    file.0
}

struct Writer(Vec<u8>);

impl Writer {
    fn count(&mut self, count: usize) {
        self.0.extend((count as u32).to_le_bytes());
    }

    fn floats<const COUNT: usize>(&mut self, floats: [f32; COUNT]) {
        self.0.extend(floats.map(f32::to_le_bytes).as_flattened());
    }

    fn sized(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend(bytes);
    }

    fn name(&mut self, name: &str) {
        self.sized(format!("{name}\0").as_bytes());
    }
}

fn sized<'a>(file: &mut Bytes<'a>) -> Result<&'a [u8], Short> {
    let length = file.u32()?;
    file.take(length as usize)
}

fn name(file: &mut Bytes) -> Result<String, Short> {
    Bytes(sized(file)?).name()
}

pub fn read(file: &[u8], loading: &mut Loading) -> Result<(), ModelError> {
    let file = &mut Bytes(file);
    if file.take(4)? != SIGNATURE {
        return Err(damaged("it does not begin with \"SZM \""));
    }
    match file.take(8)? {
        version if version == VERSION => {}
        other => return Err(ModelError::Unsupported(format!("SZM version {}", other.escape_ascii()))),
    }
    let meshes: Vec<(Mesh, String)> = (0..file.u32()?).map(|_| mesh(file)).collect::<Result<_, _>>()?;
    if file.take(4)? != TEXTURES {
        return Err(damaged("its textures are not where its meshes end"));
    }
    let inside: HashMap<String, &[u8]> =
        (0..file.u32()?).map(|_| Ok((name(file)?, sized(file)?))).collect::<Result<_, Short>>()?;
    for (mut mesh, texture) in meshes {
        mesh.material.texture = match inside.get(&texture) {
            _ if texture.is_empty() => None,
            Some(file) => loading.texture(&texture, |_| Ok(file.to_vec())),
            None => loading.named_texture(&texture),
        };
        loading.add(mesh)?;
    }
    Ok(())
}

fn mesh(file: &mut Bytes) -> Result<(Mesh, String), ModelError> {
    let (mut mesh, texture) = (Mesh { name: name(file)?, ..Mesh::default() }, name(file)?);
    let (tiling, offset) = (Vec2::from(file.floats()?), Vec2::from(file.floats()?));
    mesh.transform = Mat4::from_cols_array(&file.floats()?).as_dmat4();
    let count = file.u32()? as usize;
    let (triangles, []) = file.records::<32>(count)?.as_chunks::<3>() else {
        return Err(damaged(format!(
            "mesh {:?} has {count} vertices, which make no whole number of triangles",
            mesh.name
        )));
    };
    let mut known = foldhash::HashMap::with_capacity(triangles.len() / 2);
    let vertex = |record: &[u8; 32]| {
        let record = &mut Bytes(record);
        Ok::<_, Short>(Vertex {
            position: record.floats()?.into(),
            normal: record.floats()?.into(),
            uv: record.floats()?.into(),
        })
    };
    for [a, b, c] in triangles {
        mesh.add_welded(&mut known, [vertex(a)?, vertex(b)?, vertex(c)?]);
    }
    let (color, [shine], two_sided) =
        (Vec3::from(file.floats()?), file.floats()?, file.u32()? & TWO_SIDED != 0);
    mesh.material = Material { color, shine, texture: None, tiling, offset, two_sided };
    // The box follows from the vertices, and the number from the order.
    file.records::<4>(1 + BOX_FLOATS + 1)?;
    mesh.level = file.u32()?;
    Ok((mesh, texture))
}
