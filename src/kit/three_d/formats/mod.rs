//! Model files.

mod fields;
mod gltf;
mod mtl;
mod obj;
mod plg;
mod szm;
mod three_ds;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;

use super::{Mesh, Model, Texture};
use crate::kit::image::Image;

/// Why a file is not a [`Model`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// Its name has none of the known endings.
    #[error("it is not an SZM, OBJ, glTF, GLB, 3DS or PLG file")]
    UnknownFormat,
    /// It ends early, or counts more of something than it could hold.
    #[error("it is cut off")]
    CutOff,
    /// Something in it makes no sense.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It needs something that is not read.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// Another file that holds its geometry cannot be read.
    #[error("it needs {0}")]
    Missing(String),
    /// There is nothing in it to draw.
    #[error("it has no triangles")]
    Empty,
    /// It has more than [`Model::MAX_TRIANGLES`].
    #[error("it has more than the limit of 40 million triangles")]
    TooLarge,
}

fn damaged(cause: impl ToString) -> ModelError {
    ModelError::Damaged(cause.to_string())
}

/// Reads the files that a model names, by the names that it has for them.
type Fetch<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// A model on its way in.
struct Loading<'a> {
    model: Model,
    fetch: Fetch<'a>,
    warnings: Vec<String>,
    textures: HashMap<String, Option<usize>>,
    triangles: usize,
}

impl Model {
    /// Reads a model file. The ending of `name` tells the format, and `fetch` reads the files that it names.
    ///
    /// A texture or material file that cannot be read leaves a plain material, and a line in the
    /// warnings that come back with the model.
    ///
    /// ```
    /// use mode13::kit::three_d::Model;
    ///
    /// let square = b"mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 -1\n";
    /// let (model, warnings) = Model::load("square.obj", square, &mut |name| std::fs::read(name))?;
    /// assert_eq!((model.triangles(), warnings.len()), (2, 1));
    /// # Ok::<(), mode13::kit::three_d::ModelError>(())
    /// ```
    pub fn load(
        name: &str,
        file: &[u8],
        fetch: &mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<(Model, Vec<String>), ModelError> {
        let read = match name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).as_deref() {
            Some("szm") => szm::read,
            Some("obj") => obj::read,
            // An 8.3 name has room for only three letters of "gltf".
            Some("gltf" | "glt" | "glb") => gltf::read,
            Some("3ds") => three_ds::read,
            Some("plg") => plg::read,
            _ => return Err(ModelError::UnknownFormat),
        };
        let mut loading = Loading {
            model: Model::default(),
            fetch,
            warnings: Vec::new(),
            textures: HashMap::new(),
            triangles: 0,
        };
        read(file, &mut loading)?;
        if loading.triangles == 0 { Err(ModelError::Empty) } else { Ok((loading.model, loading.warnings)) }
    }

    /// The model as an SZM file, with its textures inside.
    pub fn to_szm(&self) -> Vec<u8> {
        szm::write(self)
    }
}

impl Loading<'_> {
    /// Checks a mesh, and gives it normals if it has none.
    fn add(&mut self, mut mesh: Mesh) -> Result<(), ModelError> {
        self.triangles += mesh.triangles.len();
        if self.triangles > Model::MAX_TRIANGLES {
            return Err(ModelError::TooLarge);
        }
        check_indices(mesh.triangles.as_flattened(), mesh.vertices.len())?;
        if !mesh.transform.is_finite() || !mesh.vertices.iter().all(|vertex| vertex.position.is_finite()) {
            return Err(damaged(format!("mesh {:?} has a position that is not a number", mesh.name)));
        }
        mesh.vertices
            .iter_mut()
            .filter(|vertex| !vertex.normal.is_normalized())
            .for_each(|vertex| vertex.normal = vertex.normal.normalize_or_zero());
        if mesh
            .triangles
            .as_flattened()
            .iter()
            .any(|&corner| mesh.vertices[corner as usize].normal == glam::Vec3::ZERO)
        {
            mesh.compute_normals();
        }
        self.model.meshes.push(mesh);
        Ok(())
    }

    fn named_texture(&mut self, name: &str) -> Option<usize> {
        self.texture(name, |loading| (loading.fetch)(name))
    }

    /// Decodes each texture once, however many meshes use it.
    fn texture(&mut self, name: &str, file: impl FnOnce(&mut Self) -> io::Result<Vec<u8>>) -> Option<usize> {
        if let Some(&known) = self.textures.get(name) {
            return known;
        }
        let image = file(self).and_then(|file| Image::decode(&file).map_err(io::Error::other));
        let image =
            image.map_err(|error| self.warnings.push(format!("leaving out the texture {name}: {error}")));
        let place = image.ok().map(|image| {
            self.model.textures.push(Texture { name: name.into(), image });
            self.model.textures.len() - 1
        });
        self.textures.insert(name.into(), place);
        place
    }
}

fn check_indices(indices: &[u32], vertices: usize) -> Result<(), ModelError> {
    match indices.iter().find(|&&index| index as usize >= vertices) {
        Some(index) => Err(damaged(format!("a face uses vertex {index} of only {vertices}"))),
        None => Ok(()),
    }
}

/// Any of the three line ends becomes `\n`, and so does the Ctrl-Z that DOS's editors end a file with.
fn text(file: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(file).0 {
        plain if !plain.contains('\r') && !plain.contains('\x1a') => plain,
        text => text.replace("\r\n", "\n").replace(['\r', '\x1a'], "\n").into(),
    }
}
