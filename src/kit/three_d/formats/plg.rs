//! PLG, as *Black Art of 3D Game Programming* uses it: a name, vertices, and polygons with a colour each.

use std::collections::BTreeMap;

use foldhash::HashMapExt;
use glam::Vec3;

use super::{Loading, ModelError, check_indices, damaged, text};
use crate::kit::three_d::{Material, Mesh, Model, Vertex};

/// A colour is a place in the book's palette, whose high four bits pick a ramp of shades. These are near their hues.
const RAMPS: [[u8; 3]; 16] = [
    [32, 32, 32],
    [59, 59, 59],
    [63, 0, 0],
    [63, 30, 0],
    [63, 63, 0],
    [40, 63, 0],
    [0, 63, 0],
    [0, 63, 63],
    [23, 47, 63],
    [0, 0, 63],
    [40, 0, 63],
    [63, 0, 63],
    [63, 47, 36],
    [47, 30, 18],
    [49, 49, 10],
    [10, 49, 12],
];

fn number<T: std::str::FromStr>(word: Option<&str>, line: usize) -> Result<T, ModelError> {
    let word = word.ok_or_else(|| damaged(format!("line {line} is too short")))?;
    word.parse().map_err(|_| damaged(format!("line {line} has {word:.40} where a number should be")))
}

pub fn read(file: &[u8], loading: &mut Loading) -> Result<(), ModelError> {
    let text = text(file);
    let without_comment = |line| str::split(line, [';', '#']).next().unwrap_or_default().trim();
    let mut lines = (1..).zip(text.lines().map(without_comment)).filter(|(_, line)| !line.is_empty());
    let mut next =
        || lines.next().map(|(place, line)| (place, line.split_whitespace())).ok_or(ModelError::CutOff);

    let (line, mut words) = next()?;
    let name = words.next().unwrap_or_default();
    let (points, polygons): (usize, usize) = (number(words.next(), line)?, number(words.next(), line)?);
    if polygons > Model::MAX_TRIANGLES {
        return Err(ModelError::TooLarge);
    }
    let mut whole = Mesh::default();
    for _ in 0..points {
        let (line, mut words) = next()?;
        let [x, y, z] = [(); 3].map(|()| number::<f32>(words.next(), line));
        // The book's space is left-handed.
        whole.vertices.push(Vertex { position: Vec3::new(x?, y?, -z?), ..Vertex::default() });
    }

    let mut parts = BTreeMap::new();
    for _ in 0..polygons {
        let (line, mut words) = next()?;
        let word = words.next().map(str::to_ascii_lowercase);
        let descriptor =
            match word.as_deref().and_then(|word| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok()) {
                Some(descriptor) => descriptor,
                None => number(word.as_deref(), line)?,
            };
        let corners: Vec<u32> = (0..number::<usize>(words.next(), line)?)
            .map(|_| number(words.next(), line))
            .collect::<Result<_, _>>()?;
        check_indices(&corners, points)?;
        whole.add_polygon(&corners);

        let ramp = descriptor as usize >> 4 & 15;
        let material = Material {
            color: Vec3::from(RAMPS[ramp].map(f32::from)) / 63.0,
            two_sided: true,
            ..Material::default()
        };
        let (mesh, known) = parts.entry(ramp).or_insert_with(|| {
            (Mesh { name: name.into(), material, ..Mesh::default() }, foldhash::HashMap::new())
        });
        for triangle in std::mem::take(&mut whole.triangles) {
            // The book shades each polygon flat.
            let normal = whole.area_vector(triangle).normalize_or(glam::DVec3::Y).as_vec3();
            mesh.add_welded(
                known,
                triangle.map(|corner| Vertex { normal, ..whole.vertices[corner as usize] }),
            );
        }
    }
    parts.into_values().try_for_each(|(mesh, _)| loading.add(mesh))
}
