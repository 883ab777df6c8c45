//! The MTL files that hold an OBJ's materials. A value that makes no sense is passed over, with a warning
//! if it is the colour.

use foldhash::HashMap;
use glam::{Vec2, Vec3};

use super::Loading;
use super::obj::{joined_text, statement, values};
use crate::kit::three_d::Material;

/// The materials of all the files that a model has named.
#[derive(Default)]
pub struct Library {
    /// Each with its texture's name.
    materials: HashMap<String, (Material, Option<String>)>,
    lacks_a_file: bool,
}

impl Library {
    /// `names` is one name, which may have spaces in it, or several that each end in `.mtl`.
    pub fn read(&mut self, names: &str, loading: &mut Loading) {
        let mut rest = names;
        while !rest.is_empty() {
            let end = rest.as_bytes().windows(5).position(|end| end.eq_ignore_ascii_case(b".mtl "));
            let name;
            (name, rest) = rest.split_at(end.map_or(rest.len(), |end| end + 4));
            let name = name.trim().trim_matches('"');
            match (loading.fetch)(name) {
                Ok(file) => self.add(name, &joined_text(&file), &mut loading.warnings),
                Err(error) => {
                    self.lacks_a_file = true;
                    loading.warnings.push(format!("leaving out the materials in {name}: {error}"));
                }
            }
        }
    }

    fn add(&mut self, file: &str, text: &str, warnings: &mut Vec<String>) {
        let folder = &file[..file.rfind(['/', '\\']).map_or(0, |at| at + 1)];
        let mut current: Option<&mut (Material, Option<String>)> = None;
        for (keyword, rest) in text.lines().map(statement) {
            match (keyword.to_ascii_lowercase().as_str(), &mut current) {
                ("newmtl", _) => current = Some(self.materials.entry(rest.into()).or_default()),
                ("kd", Some((material, _))) => match color(rest) {
                    Some(color) => material.color = color,
                    None => warnings.push(format!(
                        "leaving out the colour {rest:.60} in {file}: it is not numbers such as 0.5 0.5 0.5"
                    )),
                },
                ("ks", Some((material, _))) => {
                    material.shine = color(rest).map_or(material.shine, Vec3::max_element)
                }
                ("map_kd", Some((material, texture))) => {
                    *texture = Some([folder, texture_options(rest, material)].concat())
                }
                _ => {}
            }
        }
    }

    pub fn material(&mut self, name: &str, loading: &mut Loading) -> Material {
        let (material, texture) = self.materials.entry(name.into()).or_insert_with(|| {
            if !self.lacks_a_file {
                loading.warnings.push(format!("leaving out the material {name}: no MTL file defines it"));
            }
            Default::default()
        });
        match texture.as_ref().and_then(|name| loading.named_texture(name)) {
            // Exporters write any colour beside a texture, and mean the texture alone.
            Some(texture) => Material { texture: Some(texture), color: Vec3::ONE, ..*material },
            None => *material,
        }
    }
}

fn color(rest: &str) -> Option<Vec3> {
    let levels: Option<Vec<f32>> = values(rest).map(|word| word.parse().ok()).collect();
    match levels?[..] {
        [grey] => Some(Vec3::splat(grey)),
        [red, green, blue, ..] => Some(Vec3::new(red, green, blue)),
        _ => None,
    }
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
