//! Wavefront OBJ.

use foldhash::HashMap;
use glam::{DMat4, DVec3, Vec2, Vec3};

use super::mtl::Library;
use super::{Loading, ModelError, damaged, text};
use crate::kit::three_d::{Bounds, Mesh, Model, Vertex};

/// A blank that stands for the line end after a backslash.
const GOES_ON: &str = "\x0C";
const NONE: u32 = u32::MAX;
const NOT_NUMBERS: &str = "it is cut off, or has something that is not a number";

pub fn read(file: &[u8], loading: &mut Loading) -> Result<(), ModelError> {
    refuse_too_many(file)?;
    let (text, mut obj, mut library) = (joined_text(file), Obj::default(), Library::default());
    for (place, line) in text.split_inclusive('\n').enumerate() {
        let (keyword, rest) = statement(line);
        if keyword == "mtllib" {
            library.read(rest, loading);
        }
        obj.take(keyword, rest, line.ends_with('\n')).map_err(|fault| {
            let number = 1 + place + text.lines().take(place).flat_map(|line| line.matches(GOES_ON)).count();
            damaged(format!("line {number}, {:?}: {fault}", format!("{:.60}", line.trim())))
        })?;
    }
    obj.end_group();

    // Far from the origin a 32-bit float has no digits left for the shape, so such a model is moved.
    let used =
        obj.groups.iter().flat_map(|group| &group.vertices).map(|vertex| obj.positions[vertex[0] as usize]);
    let is_far = |bounds: &Bounds| bounds.centre().length() > 16.0 * bounds.min.distance(bounds.max);
    let origin = Bounds::around(used).filter(is_far).map_or(DVec3::ZERO, |bounds| bounds.centre());

    let vertex = |[position, uv, normal]: [u32; 3]| Vertex {
        position: (obj.positions[position as usize] - origin).as_vec3(),
        normal: obj.normals.get(normal as usize).copied().unwrap_or_default(),
        uv: obj.uvs.get(uv as usize).copied().unwrap_or_default(),
    };
    for group in obj.groups {
        let mut mesh = Mesh {
            name: group.name.into(),
            transform: DMat4::from_translation(origin),
            material: group.material.map(|name| library.material(name, loading)).unwrap_or_default(),
            vertices: group.vertices.into_iter().map(vertex).collect(),
            ..Mesh::default()
        };
        group.corners.split(|&corner| corner == NONE).for_each(|polygon| mesh.add_polygon(polygon));
        loading.add(mesh)?;
    }
    Ok(())
}

/// A quick count, so that a model that is too large does not fill the memory first.
fn refuse_too_many(file: &[u8]) -> Result<(), ModelError> {
    let faces = file.split(|&byte| byte == b'\n').filter_map(|line| line.strip_prefix(b"f "));
    let corners = |face: &[u8]| {
        face.split(u8::is_ascii_whitespace).filter(|word| word.last().is_some_and(u8::is_ascii_digit)).count()
    };
    // A corner takes at least two bytes.
    let is_too_large = file.len() > 2 * Model::MAX_TRIANGLES
        && faces.map(|face| corners(face).saturating_sub(2)).sum::<usize>() > Model::MAX_TRIANGLES;
    if is_too_large { Err(ModelError::TooLarge) } else { Ok(()) }
}

/// The text, with one statement to a line.
pub fn joined_text(file: &[u8]) -> String {
    // Anywhere else, a backslash is more likely the end of a Windows path.
    fn joined(line: &str) -> [&str; 2] {
        let goes_on = |rest: &&str| rest.ends_with(|last: char| matches!(last, ' ' | '\t' | '0'..='9'));
        let is_comment = line.trim_start().starts_with('#');
        line.strip_suffix("\\\n")
            .filter(|rest| !is_comment && goes_on(rest))
            .map_or([line, ""], |rest| [rest, GOES_ON])
    }
    text(file).split_inclusive('\n').flat_map(joined).collect()
}

/// A line's keyword, and what follows it up to any comment.
pub fn statement(line: &str) -> (&str, &str) {
    let is_comment = |&(at, _): &(usize, &str)| {
        line[..at].ends_with([' ', '\t']) && line[at + 1..].starts_with(char::is_whitespace)
    };
    let line = line[..line.match_indices('#').find(is_comment).map_or(line.len(), |(at, _)| at)].trim_ascii();
    line.split_once(|letter: char| letter.is_ascii_whitespace())
        .map_or((line, ""), |(keyword, rest)| (keyword, rest.trim_ascii()))
}

/// The words of a statement that holds only numbers, where a comment needs no blank after its sign.
pub fn values(rest: &str) -> impl Iterator<Item = &str> {
    rest.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
}

/// Faces in a row that have one name and one material.
#[derive(Default)]
struct Group<'a> {
    name: &'a str,
    material: Option<&'a str>,
    /// The places of each one's position, texture coordinates and normal.
    vertices: Vec<[u32; 3]>,
    /// Places in `vertices`, with [`NONE`] after each face.
    corners: Vec<u32>,
}

#[derive(Default)]
struct Obj<'a> {
    positions: Vec<DVec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    groups: Vec<Group<'a>>,
    group: Group<'a>,
    places_in_group: HashMap<[u32; 3], u32>,
}

impl<'a> Obj<'a> {
    fn take(&mut self, keyword: &str, rest: &'a str, has_line_end: bool) -> Result<(), &'static str> {
        let mut words = values(rest);
        // Exporters spell NaN in many ways. A model can do without a normal or a texture coordinate.
        let or_zero = |word: &str| word.parse().ok().filter(|value: &f32| value.is_finite()).unwrap_or(0.0);
        match keyword {
            "v" => {
                let mut next = || words.next().and_then(|word| word.parse().ok()).ok_or(NOT_NUMBERS);
                self.positions.push(DVec3::new(next()?, next()?, next()?));
            }
            "vn" => {
                let mut next = || words.next().map(or_zero).ok_or(NOT_NUMBERS);
                self.normals.push(Vec3::new(next()?, next()?, next()?));
            }
            "vt" => {
                let u = words.next().map(or_zero).ok_or(NOT_NUMBERS)?;
                self.uvs.push(Vec2::new(u, 1.0 - words.next().map_or(0.0, or_zero)));
            }
            "f" => {
                let first = self.group.corners.len();
                words.try_for_each(|word| self.add_corner(word))?;
                if self.group.corners.len() < first + 3 && !has_line_end {
                    return Err("it is cut off");
                }
                self.group.corners.push(NONE);
            }
            "o" | "g" => self.end_group().name = rest,
            "usemtl" if self.group.material != Some(rest) => self.end_group().material = Some(rest),
            _ => {}
        }
        Ok(())
    }

    fn add_corner(&mut self, word: &str) -> Result<(), &'static str> {
        let mut indices = word.split('/');
        let position = place(indices.next().unwrap_or(word), self.positions.len())?;
        let mut optional = |count: usize| match indices.next() {
            Some(index) if count > 0 && !matches!(index, "" | "0") => place(index, count),
            _ => Ok(NONE),
        };
        let vertex = [position, optional(self.uvs.len())?, optional(self.normals.len())?];
        let Group { vertices, corners, .. } = &mut self.group;
        corners.push(*self.places_in_group.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        }));
        Ok(())
    }

    /// Returns the next one, which starts with the same name and material.
    fn end_group(&mut self) -> &mut Group<'a> {
        if !self.group.vertices.is_empty() {
            let next = Group { name: self.group.name, material: self.group.material, ..Group::default() };
            self.groups.push(std::mem::replace(&mut self.group, next));
            self.places_in_group = HashMap::default();
        }
        &mut self.group
    }
}

/// An index counts up from 1, or back from -1.
fn place(index: &str, count: usize) -> Result<u32, &'static str> {
    let index: i64 = index.parse().or(Err(NOT_NUMBERS))?;
    let place = if index < 0 { count as i64 + index } else { index - 1 };
    if (0..count as i64).contains(&place) { Ok(place as u32) } else { Err("an index is out of range") }
}
