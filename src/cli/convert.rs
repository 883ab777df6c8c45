//! `mode13 convert`.

use std::io::Write;
use std::path::Path;

use mode13::capture::{read_beside, read_file};
use mode13::kit::three_d::Model;

use crate::captures::{open_ending_in, real_file};
use crate::failure::{Failure, say};

pub fn convert(from: &Path, to: &Path) -> Result<u8, Failure> {
    let file = read_file(from).map_err(Failure::wrong_call)?;
    if real_file(to).is_some_and(|to| Some(to) == real_file(from)) {
        return Err(Failure::wrong_call(format!("cannot write {}: it is the model itself", to.display())));
    }
    let output = open_ending_in("szm", to).map_err(Failure::wrong_call)?;
    let loaded = Model::load(&from.to_string_lossy(), &file, &mut |name| read_beside(from, name));
    let (model, warnings) =
        loaded.map_err(|cause| Failure::wrong_call(format!("cannot use {}: {cause}", from.display())))?;
    warnings.into_iter().for_each(say);
    output.fill(|szm| szm.write_all(&model.to_szm())).map_err(Failure::cannot_go_on)?;
    say(format!(
        "wrote {} (triangles: {}, textures: {})",
        to.display(),
        model.triangles(),
        model.textures.len()
    ));
    Ok(0)
}
