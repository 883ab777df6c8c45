//! The 3D engine, model files and the `view` demo.

mod drawing;
mod files;
#[path = "../../benches/peers/mod.rs"]
mod peers;
mod viewer;

use std::io;

use mode13::kit::three_d::{Model, ModelError};

/// Loads a model that finds the files which it names in `others`.
fn load(name: &str, file: &[u8], others: &[(&str, &[u8])]) -> Result<(Model, Vec<String>), ModelError> {
    let mut fetch = |wanted: &str| {
        Ok(others.iter().find(|(name, _)| *name == wanted).ok_or(io::ErrorKind::NotFound)?.1.to_vec())
    };
    Model::load(name, file, &mut fetch)
}
