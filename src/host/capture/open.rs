//! DOS programs on the host: in a folder or in a ZIP archive.

use std::io;
use std::path::{Path, PathBuf};

use super::Folder;
use super::archive::Archive;
use crate::files::disk::{capitals, is_folder};
use crate::host::file_error;
use crate::{Program, ProgramError};

impl Program {
    /// Opens a .COM, .EXE or .BAT file, whose folder becomes drive C:; the [obvious](Program::obvious) program
    /// in a folder or a .zip; or one in a .zip, as in `demo.zip/SETUP.EXE`.
    ///
    /// An archive may unpack to 256 MB in 20,000 files.
    pub fn open(path: impl AsRef<Path>) -> Result<Program, ProgramError> {
        let path = path.as_ref();
        let (home, inner) = Program::home_of(path).map_err(|error| file_error("open", path, error))?;
        let title = home.file_stem().unwrap_or_default().to_string_lossy();
        if home.is_dir() {
            let folder = Folder::unchanging(&home);
            let entries = folder.entries(&home).map_err(|error| file_error("list", &home, error))?;
            return match entries.iter().find(|(_, own)| **own == home.join(&inner)) {
                _ if inner.as_os_str().is_empty() => Program::obvious(folder, &title),
                Some((name, _)) => Program::new(folder, name),
                None => Err(ProgramError::NotDos {
                    name: path.display().to_string(),
                    cause: "it is hidden, or is no plain file".into(),
                }),
            };
        }
        let Archive { disk, paths } =
            Archive::open(&home).map_err(|error| file_error("unpack", &home, error))?;
        let wanted = capitals(&inner.to_string_lossy().replace('/', "\\"));
        // An archive's one top folder may be left out.
        let top = paths
            .keys()
            .next()
            .filter(|top| is_folder(top) && paths.keys().all(|path| path.starts_with(*top)));
        let is_there = |path: &String| paths.contains_key(path) || paths.contains_key(&format!("{path}\\"));
        let below_top =
            top.map(|top| format!("{top}{wanted}")).filter(|path| !is_there(&wanted) && is_there(path));
        let wanted = below_top.filter(|_| !wanted.is_empty()).unwrap_or(wanted);
        let (path, inside) = (paths.get(&wanted).unwrap_or(&wanted), format!("{wanted}\\"));
        match paths.get(&inside).unwrap_or(&inside) {
            _ if wanted.is_empty() => Program::obvious(disk, &title),
            _ if disk.contains_key(path) => Program::new(disk, path),
            inside if disk.contains_key(inside) => Program::obvious_in(disk, inside.clone(), &title),
            _ => Err(io::Error::other(format!("{} has no {}", home.display(), inner.display())).into()),
        }
    }

    /// The folder or archive that [`Program::open`] makes drive C:, as a canonical path, and the rest of `path`.
    pub fn home_of(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
        let is_archive = |path: &&Path| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && path.is_file()
        };
        if let Some(archive) = path.ancestors().find(is_archive) {
            return Ok((archive.canonicalize()?, path.strip_prefix(archive).unwrap_or(path).into()));
        }
        let path = path.canonicalize().or_else(|error| Folder::find_by_dos_name(path).ok_or(error))?;
        Ok(match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_dir() => (folder.into(), name.into()),
            _ => (path, PathBuf::new()),
        })
    }
}
