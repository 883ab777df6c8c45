//! Finding the files that a model names, however the program that saved it spelt them.

use std::io;
use std::path::{Path, PathBuf};

use crate::files::MAX_FILE_BYTES;
use crate::host::{find_in_any_case, read_at_most};

const MOST_FOLDERS: usize = 16;
/// A model can name nothing else.
const ENDINGS: [&str; 7] = ["bin", "bmp", "jpeg", "jpg", "mtl", "pcx", "png"];

/// Reads a file that `owner` names. The name may have backslashes and any letter case. If it leads
/// nowhere, it is tried with fewer and fewer of its folders, and then in a `textures` folder beside or above
/// `owner`. Nothing else above `owner` is read, so a model cannot carry other files off into a recording.
pub fn read_beside(owner: impl AsRef<Path>, name: &str) -> io::Result<Vec<u8>> {
    if !name
        .rsplit_once('.')
        .is_some_and(|(_, ending)| ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending)))
    {
        return Err(io::Error::other(format!("only files that end in {} are read", ENDINGS.join(", "))));
    }
    let folder = Path::new(".").join(owner.as_ref().parent().unwrap_or(Path::new("")));
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let last = parts[parts.len() - 1];
    let follow = |parts: &[&str]| {
        parts.iter().fold(folder.clone(), |path: PathBuf, part| find_in_any_case(&path, part))
    };
    let in_textures: [&[&str]; 2] = [&["textures", last], &["..", "textures", last]];
    let tails = (parts.len().saturating_sub(MOST_FOLDERS)..parts.len()).map(|first| &parts[first..]);
    let below = tails.filter(|tail| !tail.iter().any(|part| *part == ".." || part.contains(':')));
    let found = below.chain(in_textures).map(follow).find(|path| path.is_file());
    read_at_most(
        &found
            .ok_or(io::Error::new(io::ErrorKind::NotFound, "there is no such file in the model's folder"))?,
        MAX_FILE_BYTES as u64,
    )
}
